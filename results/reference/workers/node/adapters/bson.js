import { calculateObjectSize, deserialize, serialize, setInternalBufferSize } from "bson";
import { fromLongs } from "../model/longs.js";
import { hasBytes } from "../model/plain.js";

/** The size of bson's internal buffer, which never grows. Larger values throw or are truncated. */
let bufferSize = 17 << 20;

/** @param {import("bson").Document} value */
function encode(value) {
  try {
    const output = serialize(value);
    if (2 * output.length < bufferSize) return output;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  bufferSize = Math.max(bufferSize, 3 * calculateObjectSize(value));
  setInternalBufferSize(bufferSize);
  return serialize(value);
}

export default function setUp() {
  const options = { promoteBuffers: true };
  return {
    bytes: {
      encode,
      // Decoded bytes fields are views of the input, so decode from a copy.
      decode: (/** @type {Buffer} */ data) =>
        fromLongs(deserialize(hasBytes ? Buffer.from(data) : data, options)),
    },
  };
}
