import { readFileSync } from "node:fs";
import { createFileRegistry, fromBinary, toBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";

export default function setUp() {
  const files = fromBinary(FileDescriptorSetSchema, readFileSync(process.env.SERDEMARK_READER_FILE ?? ""));
  const schema = createFileRegistry(files).getMessage(process.env.SERDEMARK_MESSAGE_NAME ?? "");
  if (!schema) throw new Error("the descriptors lack the message");
  return {
    bytes: {
      encode: (/** @type {{ data: Buffer }} */ value) => value.data,
      decode(/** @type {Buffer} */ data) {
        const message = fromBinary(schema, data, { readUnknownFields: false });
        return { data: Buffer.from(toBinary(schema, message)) };
      },
    },
  };
}
