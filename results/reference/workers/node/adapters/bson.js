import { calculateObjectSize, deserialize, serialize, setInternalBufferSize } from "bson";
import { fromLongs } from "../model/longs.js";
import { hasBytes } from "../model/plain.js";

/** The size of its scratch space, which it never grows. Past that, it throws or cuts a string short. */
let room = 17 << 20;

/** @param {import("bson").Document} value */
function encode(value) {
  try {
    const output = serialize(value);
    if (2 * output.length < room) return output;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  room = Math.max(room, 3 * calculateObjectSize(value));
  setInternalBufferSize(room);
  return serialize(value);
}

export default function setUp() {
  const options = { promoteBuffers: true };
  return {
    bytes: {
      encode,
      // A decoded bytes field is a view of what it was read from, so that must be a copy.
      decode: (/** @type {Buffer} */ data) =>
        fromLongs(deserialize(hasBytes ? Buffer.from(data) : data, options)),
    },
  };
}
