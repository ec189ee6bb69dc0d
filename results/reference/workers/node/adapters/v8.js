import { deserialize, serialize } from "node:v8";
import { hasBytes } from "../model/plain.js";

export default function setUp() {
  return {
    bytes: {
      encode: serialize,
      // Decoded Buffers are views of the input, so decode from a copy.
      decode: (/** @type {Buffer} */ data) => deserialize(hasBytes ? Buffer.from(data) : data),
    },
  };
}
