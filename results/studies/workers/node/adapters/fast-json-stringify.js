import build from "fast-json-stringify";
import { overText } from "../harness/adapter.js";
import schema from "../model/json-schema.js";
import { withBase64 } from "../model/json.js";
import { parse } from "./json.js";

export default function setUp() {
  const stringify = build(/** @type {any} */ (schema));
  return overText({ encode: (value) => stringify(withBase64(value)), decode: parse });
}
