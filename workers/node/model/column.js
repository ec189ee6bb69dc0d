// What the adapters of table formats share. columns.js describes the dataset's columns.

/**
 * @typedef {object} Column
 * @property {string} name
 * @property {string} kind A scalar's kind, or `millis`, `micros`, `date` or `decimal`.
 * @property {boolean} isOptional
 * @property {boolean} isBig Whether a row holds it as a BigInt.
 * @property {number} precision Of a decimal.
 * @property {number} scale Of a decimal.
 * @property {(row: any) => any} get
 *
 * @typedef {(value: any) => any} Convert
 */

/** @type {Convert} */
export const identity = (value) => value;

/** Wraps a conversion so that it passes an absent value on as null. @type {(convert: Convert) => Convert} */
export const orNull = (convert) => (value) => (value === null || value === undefined ? null : convert(value));

/** Returns the conversion from a 64-bit integer to what a row holds. @type {(column: Column) => Convert} */
export const fromInt64 = ({ isBig }) => (isBig ? BigInt : Number);

/** Returns the digits of a decimal, whose text has as many places as its scale. @param {string} text */
export const unscaled = (text) => BigInt(text.replace(".", ""));

/** Returns the reader of a column that the input lacks. @param {Column} column */
export function absent({ name, isOptional }) {
  if (!isOptional) throw new Error(`the column ${name} is missing`);
  return () => null;
}
