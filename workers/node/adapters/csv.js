import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { absent, identity, orNull } from "../model/column.js";
import { COLUMNS, makeRow, ROWS } from "../model/columns.js";
import { microsFromText, microsToText } from "../model/micros.js";

/** @typedef {import("../model/column.js").Convert} Convert */

/** `Number` alone would read a blank cell as 0, and any other text as NaN. @param {string} cell */
function parseNumber(cell) {
  const number = Number(cell);
  if (cell === "" || (Number.isNaN(number) && cell !== "NaN")) throw new Error(`not a number: ${cell}`);
  return number;
}

/** @param {string} cell */
function parseBoolean(cell) {
  if (cell !== "true" && cell !== "false") throw new Error(`not a boolean: ${cell}`);
  return cell === "true";
}

/** @type {Record<string, [format: Convert, parse: Convert]>} */
const CELLS = {
  bool: [String, parseBoolean],
  string: [identity, identity],
  decimal: [identity, identity],
  bytes: [(bytes) => bytes.toString("base64"), (cell) => Buffer.from(cell, "base64")],
  millis: [(date) => date.toISOString(), (cell) => new Date(cell)],
  micros: [microsToText, microsFromText],
};

/** @param {import("../model/column.js").Column} column */
const cellOf = ({ kind, isBig }) => CELLS[kind] ?? [String, isBig ? BigInt : parseNumber];

/** @param {string[]} header */
const readersFor = (header) =>
  COLUMNS.map((column) => {
    const [position, [, parseCell]] = [header.indexOf(column.name), cellOf(column)];
    if (position < 0) return absent(column);
    return (/** @type {string[]} */ cells) =>
      column.isOptional && cells[position] === "" ? null : parseCell(cells[position]);
  });

// Records are arrays: the options `columns` and `cast` build a context object for every cell.
export default function setUp() {
  const header = COLUMNS.map(({ name }) => name);
  const formatters = COLUMNS.map((column) => orNull(cellOf(column)[0]));
  const toCells = (/** @type {object} */ row) => COLUMNS.map(({ get }, index) => formatters[index](get(row)));
  return {
    bytes: {
      encode: (/** @type {any} */ table) => Buffer.from(stringify([header, ...table[ROWS].map(toCells)])),
      decode(/** @type {Buffer} */ data) {
        const [names, ...records] = parse(data);
        const readers = readersFor(names);
        return { [ROWS]: records.map((cells) => makeRow(readers, cells)) };
      },
    },
  };
}
