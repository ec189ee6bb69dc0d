import protobuf from "protobufjs";
import { hasBytes } from "../model/plain.js";
import { converters, rootName } from "../model/protobuf.js";

export default function setUp() {
  // Loading a .proto generates the same encoders and decoders that its static code has.
  const root = new protobuf.Root().loadSync("formats/dataset.proto", { keepCase: true });
  const type = root.lookupType(rootName);
  return {
    bytes: {
      encode: (/** @type {protobuf.Message} */ message) => type.encode(message).finish(),
      // A decoded bytes field is a view of what it was read from, so that must be a copy.
      decode: (/** @type {Buffer} */ data) => type.decode(hasBytes ? Buffer.from(data) : data),
    },
    ...converters(root, protobuf.util),
  };
}
