import protobuf from "protobufjs";
import { hasBytes } from "../model/plain.js";
import { converters, rootName } from "../model/protobuf.js";

export default function setUp() {
  // Loading a .proto generates the same encoders and decoders as static code generation.
  const root = new protobuf.Root().loadSync("formats/dataset.proto", { keepCase: true });
  const type = root.lookupType(rootName);
  return {
    bytes: {
      encode: (/** @type {protobuf.Message} */ message) => type.encode(message).finish(),
      // Decoded bytes fields are views of the input, so decode from a copy.
      decode: (/** @type {Buffer} */ data) => type.decode(hasBytes ? Buffer.from(data) : data),
    },
    ...converters(root, protobuf.util),
  };
}
