// Reads and writes protocol tokens. `model/plain.js` composes these functions for a schema.
import { inspect } from "node:util";

export class Reader {
  #tokens;
  #next = 0;

  /** @param {string} text */
  constructor(text) {
    this.#tokens = text.split(" ");
  }

  token() {
    return this.#tokens[this.#next++];
  }

  /** Consumes the next token if it is `null`. */
  isNull() {
    const isNull = this.#tokens[this.#next] === "null";
    if (isNull) this.#next++;
    return isNull;
  }

  bytes() {
    return Buffer.from(this.token().slice(1), "hex");
  }

  /** @template T @param {() => T} readItem */
  array(readItem) {
    const items = [];
    for (let remaining = Number(this.token()); remaining > 0; remaining--) items.push(readItem());
    return items;
  }

  /** @template T @param {() => T} readItem */
  map(readItem) {
    return Object.fromEntries(this.array(() => [this.bytes().toString(), readItem()]));
  }

  /** Reads any JSON value, whose first token gives its type. @returns {unknown} */
  any() {
    switch (this.token()) {
      case "b":
        return this.token() === "1";
      case "i":
        return Number(this.token());
      case "d":
        return Buffer.from(this.token(), "hex").readDoubleBE();
      case "s":
        return this.bytes().toString();
      case "a":
        return this.array(() => this.any());
      case "o":
        return this.map(() => this.any());
      default:
        return null;
    }
  }
}

/** @typedef {(value: any) => string} Writer */

/** Creates a writer that formats a value of the expected type, and describes any other value.
 * @param {(value: any) => boolean} isExpected @param {Writer} format @returns {Writer} */
function checkedWriter(isExpected, format) {
  return (value) => {
    if (value === null || value === undefined) return "null";
    return isExpected(value) ? format(value) : `!${hex(inspect(value).slice(0, 200))}`;
  };
}

const hex = (/** @type {string | Uint8Array} */ content) => Buffer.from(content).toString("hex");
const isNumber = (/** @type {unknown} */ value) => typeof value === "number";
const isObject = (/** @type {unknown} */ value) =>
  typeof value === "object" && !Array.isArray(value) && !(value instanceof Map);

/** @param {Float32Array | Float64Array} array */
function bits(array) {
  const view = new DataView(new ArrayBuffer(array.byteLength));
  if (array instanceof Float32Array) view.setFloat32(0, array[0]);
  else view.setFloat64(0, array[0]);
  return hex(new Uint8Array(view.buffer));
}

const string = checkedWriter(
  (value) => typeof value === "string" && value.isWellFormed(),
  (value) => `x${hex(value)}`,
);

const integer = checkedWriter(Number.isInteger, (value) => String(BigInt(value)));

export const write = {
  bool: checkedWriter((value) => typeof value === "boolean", (value) => (value ? "1" : "0")),
  integer,
  big: checkedWriter((value) => typeof value === "bigint", String),
  float32: checkedWriter(isNumber, (value) => bits(Float32Array.of(value))),
  float64: checkedWriter(isNumber, (value) => bits(Float64Array.of(value))),
  string,
  bytes: checkedWriter((value) => value instanceof Uint8Array, (value) => `x${hex(value)}`),
  date: checkedWriter((value) => value instanceof Date && !isNaN(+value), (value) => String(+value)),

  /** @type {Writer} A library reads another language's native timestamp as a Date. */
  micros: (value) => integer(value instanceof Date ? 1000 * +value : value),

  /** @type {Writer} */
  any(value) {
    if (value === null || value === undefined) return "null";
    if (typeof value === "boolean") return `b ${write.bool(value)}`;
    if (typeof value === "bigint") return `i ${value}`;
    if (typeof value === "number") return `d ${write.float64(value)}`;
    if (typeof value === "string") return `s ${string(value)}`;
    if (Array.isArray(value)) return `a ${write.array(write.any)(value)}`;
    return `o ${write.map(write.any)(value)}`;
  },

  /** @param {string[]} symbols */
  enum: (symbols) =>
    checkedWriter((value) => symbols.includes(value), (value) => String(symbols.indexOf(value))),

  /** @param {(value: any) => string[]} fields */
  record: (fields) => checkedWriter(isObject, (value) => ["r", ...fields(value)].join(" ")),

  /** @param {Writer} writeItem */
  array: (writeItem) =>
    checkedWriter(Array.isArray, (value) => [value.length, ...Array.from(value, writeItem)].join(" ")),

  /** @param {Writer} writeItem */
  map: (writeItem) =>
    checkedWriter(isObject, (value) => {
      const entries = Object.entries(value).map(([key, entry]) => `${string(key)} ${writeItem(entry)}`);
      return [entries.length, ...entries].join(" ");
    }),
};
