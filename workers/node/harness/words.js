// Values in the protocol's plain form. `model/plain.js` puts these together for a schema.
import { inspect } from "node:util";

export class Reader {
  #words;
  #next = 0;

  /** @param {string} text */
  constructor(text) {
    this.#words = text.split(" ");
  }

  word() {
    return this.#words[this.#next++];
  }

  /** Takes the next word if it is `null`. */
  isNull() {
    const found = this.#words[this.#next] === "null";
    if (found) this.#next++;
    return found;
  }

  bytes() {
    return Buffer.from(this.word().slice(1), "hex");
  }

  /** @template T @param {() => T} item */
  array(item) {
    const items = [];
    for (let left = Number(this.word()); left > 0; left--) items.push(item());
    return items;
  }

  /** @template T @param {() => T} item */
  map(item) {
    return Object.fromEntries(this.array(() => [this.bytes().toString(), item()]));
  }

  /** Reads any JSON value, whose first word tells its kind. @returns {unknown} */
  any() {
    switch (this.word()) {
      case "b":
        return this.word() === "1";
      case "i":
        return Number(this.word());
      case "d":
        return Buffer.from(this.word(), "hex").readDoubleBE();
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

/** @typedef {(value: any) => string} Speller */

/** Spells a value of the expected kind, and describes any other.
 * @param {(value: any) => boolean} fits @param {Speller} spell @returns {Speller} */
function speller(fits, spell) {
  return (value) => {
    if (value === null || value === undefined) return "null";
    return fits(value) ? spell(value) : `!${hex(inspect(value).slice(0, 200))}`;
  };
}

const hex = (/** @type {string | Uint8Array} */ content) => Buffer.from(content).toString("hex");
const isNumber = (/** @type {unknown} */ value) => typeof value === "number";
const isObject = (/** @type {unknown} */ value) =>
  typeof value === "object" && !Array.isArray(value) && !(value instanceof Map);

/** @param {Float32Array | Float64Array} one */
function bits(one) {
  const view = new DataView(new ArrayBuffer(one.byteLength));
  if (one instanceof Float32Array) view.setFloat32(0, one[0]);
  else view.setFloat64(0, one[0]);
  return hex(new Uint8Array(view.buffer));
}

const string = speller(
  (value) => typeof value === "string" && value.isWellFormed(),
  (value) => `x${hex(value)}`,
);

export const spell = {
  bool: speller((value) => typeof value === "boolean", (value) => (value ? "1" : "0")),
  integer: speller(Number.isInteger, (value) => String(BigInt(value))),
  big: speller((value) => typeof value === "bigint", String),
  float32: speller(isNumber, (value) => bits(Float32Array.of(value))),
  float64: speller(isNumber, (value) => bits(Float64Array.of(value))),
  string,
  bytes: speller((value) => value instanceof Uint8Array, (value) => `x${hex(value)}`),
  date: speller((value) => value instanceof Date && !isNaN(+value), (value) => String(+value)),

  /** @type {Speller} */
  any(value) {
    if (value === null || value === undefined) return "null";
    if (typeof value === "boolean") return `b ${spell.bool(value)}`;
    if (typeof value === "bigint") return `i ${value}`;
    if (typeof value === "number") return `d ${spell.float64(value)}`;
    if (typeof value === "string") return `s ${string(value)}`;
    if (Array.isArray(value)) return `a ${spell.array(spell.any)(value)}`;
    return `o ${spell.map(spell.any)(value)}`;
  },

  /** @param {string[]} symbols */
  enum: (symbols) =>
    speller((value) => symbols.includes(value), (value) => String(symbols.indexOf(value))),

  /** @param {(value: any) => string[]} fields */
  record: (fields) => speller(isObject, (value) => ["r", ...fields(value)].join(" ")),

  /** @param {Speller} item */
  array: (item) =>
    speller(Array.isArray, (value) => [value.length, ...Array.from(value, item)].join(" ")),

  /** @param {Speller} item */
  map: (item) =>
    speller(isObject, (value) => {
      const entries = Object.entries(value).map(([key, held]) => `${string(key)} ${item(held)}`);
      return [entries.length, ...entries].join(" ");
    }),
};
