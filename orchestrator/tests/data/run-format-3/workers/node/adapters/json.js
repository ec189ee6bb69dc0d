import { overText } from "../harness/adapter.js";
import { fromJson, toJson } from "../model/json.js";
import { hasBigInts } from "../model/plain.js";

/** Reads an integer past 2^53 from its source text.
 * @param {string} _key @param {unknown} value @param {{ source: string }} [context] */
function exactIntegers(_key, value, context) {
  const unsafe = typeof value === "number" && !Number.isSafeInteger(value);
  return unsafe && context && /^-?\d+$/.test(context.source) ? BigInt(context.source) : value;
}

// A reviver makes parsing several times slower, so dates are revived afterwards.
const reviver = hasBigInts ? exactIntegers : undefined;

export const stringify = (/** @type {unknown} */ value) => JSON.stringify(toJson(value));
export const parse = (/** @type {string} */ text) => fromJson(JSON.parse(text, reviver));

export default function setUp() {
  return overText({ encode: stringify, decode: parse });
}
