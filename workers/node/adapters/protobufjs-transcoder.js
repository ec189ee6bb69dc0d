import { readFileSync } from "node:fs";
import protobuf from "protobufjs";
import "protobufjs/ext/descriptor.js";

export default function setUp() {
  const root = protobuf.Root.fromDescriptor(readFileSync(process.env.SERDEMARK_READER_FILE ?? ""));
  const type = root.lookupType(`.${process.env.SERDEMARK_MESSAGE_NAME}`);
  return {
    bytes: {
      encode: (/** @type {{ data: Buffer }} */ value) => value.data,
      decode: (/** @type {Buffer} */ data) => ({ data: Buffer.from(type.encode(type.decode(data)).finish()) }),
    },
  };
}
