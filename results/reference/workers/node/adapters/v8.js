import { deserialize, serialize } from "node:v8";
import { hasBytes } from "../model/plain.js";

export default function setUp() {
  return {
    bytes: {
      encode: serialize,
      // A decoded Buffer is a view of what it was read from, so that must be a copy.
      decode: (/** @type {Buffer} */ data) => deserialize(hasBytes ? Buffer.from(data) : data),
    },
  };
}
