import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { fromPlain, rootSchema, toPlain } from "../model/es-messages.js";
import { hasBytes } from "../model/plain.js";

export default function setUp() {
  return {
    bytes: {
      encode: (/** @type {import("@bufbuild/protobuf").Message} */ message) =>
        toBinary(rootSchema, message),
      // Decoded bytes fields are views of the input, so decode from a copy.
      decode: (/** @type {Buffer} */ data) =>
        fromBinary(rootSchema, hasBytes ? Buffer.from(data) : data),
    },
    fromPlain,
    toPlain,
  };
}
