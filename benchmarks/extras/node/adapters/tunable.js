// The library in benchmarks/checkouts, for the person dataset.
import { encode } from "tunable";
import { fromJson } from "../model/json.js";

export default function setUp() {
  return {
    bytes: {
      encode: (person) => encode(person, person.Documents),
      decode: (data) => fromJson(JSON.parse(data.toString())),
    },
  };
}
