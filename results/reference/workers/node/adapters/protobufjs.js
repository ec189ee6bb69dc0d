import protobuf from "protobufjs";
import { converters, rootName } from "../model/protobuf.js";

export default function setUp() {
  // Loading a .proto generates the same encoders and decoders that its static code has.
  const root = new protobuf.Root().loadSync("formats/dataset.proto", { keepCase: true });
  const type = root.lookupType(rootName);
  return {
    bytes: {
      encode: (/** @type {protobuf.Message} */ message) => type.encode(message).finish(),
      decode: (/** @type {Buffer} */ data) => type.decode(data),
    },
    ...converters(root, protobuf.util),
  };
}
