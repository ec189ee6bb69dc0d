// Usage: node calls.js LIBRARY DATASET. Prints each repeat's mean as Go's benchmarks do.
import { readFileSync } from "node:fs";
import avro from "avsc";
import { do_not_optimize, measure } from "mitata";

const REPEATS = 5;
const [library, dataset] = process.argv.slice(2);
const read = (name) => readFileSync(`${process.env.DATASETS}/${dataset}/${name}`, "utf8");

function parsePerson(text) {
  const person = JSON.parse(text);
  person.Birthday = new Date(person.Birthday);
  for (const document of person.Documents) document.ExpirationDate = new Date(document.ExpirationDate);
  return person;
}

class DateType extends avro.types.LogicalType {
  _fromValue(millis) {
    return new Date(millis);
  }

  _toValue(date) {
    return date instanceof Date ? date.getTime() : undefined;
  }
}

const parse = dataset === "person" ? parsePerson : JSON.parse;
const logicalTypes = { "timestamp-millis": DateType };
const type = avro.Type.forSchema(JSON.parse(read("schema.avsc")), { logicalTypes });
const scratch = Buffer.allocUnsafeSlow(1 << 17);

function encodeAvro(value) {
  const output = Buffer.allocUnsafe(type.encode(value, scratch));
  scratch.copy(output, 0, 0, output.length);
  return output;
}

const { encode, decode } = {
  json: { encode: (value) => Buffer.from(JSON.stringify(value)), decode: (data) => parse(data.toString()) },
  avsc: { encode: encodeAvro, decode: (data) => type.fromBuffer(data) },
}[library];

const values = read("values.jsonl").trim().split("\n").map((line) => parse(line));
const inputs = values.map(encode);
const mask = values.length - 1; // Each dataset's value count is a power of two.
let cursor = 0;
const calls = {
  serialize: () => do_not_optimize(encode(values[cursor++ & mask])),
  deserialize: () => do_not_optimize(decode(inputs[cursor++ & mask])),
};
for (const [operation, call] of Object.entries(calls)) {
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const { ticks, avg } = await measure(call);
    console.log(`Benchmark/${library}/${dataset}/${operation} ${ticks} ${avg} ns/op`);
  }
}
