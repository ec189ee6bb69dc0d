import build from "fast-json-stringify";
import { overText } from "../harness/adapter.js";
import schema from "../model/json-schema.js";
import { withText } from "../model/json.js";
import { parse } from "./json.js";

export default function setUp() {
  const stringify = build(/** @type {any} */ (schema));
  return overText({ encode: (value) => stringify(withText(value)), decode: parse });
}
