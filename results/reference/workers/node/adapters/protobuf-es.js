import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { fromPlain, rootSchema, toPlain } from "../model/es-messages.js";
import { hasBytes } from "../model/plain.js";

export default function setUp() {
  return {
    bytes: {
      encode: (/** @type {import("@bufbuild/protobuf").Message} */ message) =>
        toBinary(rootSchema, message),
      // A decoded bytes field is a view of what it was read from, so that must be a copy.
      decode: (/** @type {Buffer} */ data) =>
        fromBinary(rootSchema, hasBytes ? Buffer.from(data) : data),
    },
    fromPlain,
    toPlain,
  };
}
