import parse from "fast-json-parse";
import { overText } from "../harness/adapter.js";
import { fromJson } from "../model/json.js";
import { stringify } from "./json.js";

export default function setUp() {
  return overText({
    encode: stringify,
    decode(text) {
      const { err, value } = parse(text);
      if (err) throw err;
      return fromJson(value);
    },
  });
}
