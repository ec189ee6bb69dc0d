// JSON for the person dataset, which also encodes a tenth of the documents.
import { fromJson } from "../model/json.js";

const encode = (value) => Buffer.from(JSON.stringify(value));
const sink = {};

export default function setUp() {
  return {
    bytes: {
      encode(person) {
        sink.last = encode(person.Documents.slice(0, person.Documents.length / 10));
        return encode(person);
      },
      decode: (data) => fromJson(JSON.parse(data.toString())),
    },
  };
}
