import { FastJson } from "fast-json";
import { overText } from "../harness/adapter.js";
import { listenToEveryPath } from "../model/paths.js";
import { stringify } from "./json.js";

export default function setUp() {
  const parser = new FastJson();
  /** @type {unknown} */
  let parsed;
  listenToEveryPath(parser, (/** @type {unknown} */ value) => (parsed = value));
  return overText({
    encode: stringify,
    decode(text) {
      parsed = undefined;
      parser.write(text);
      return parsed;
    },
  });
}
