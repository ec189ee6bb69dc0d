import { Builder, ByteBuffer } from "flatbuffers";
import { buildRoot, getRoot, readRoot } from "../model/tables.js";

const open = (/** @type {Buffer} */ data) => getRoot(new ByteBuffer(data));

export default function setUp() {
  const builder = new Builder();
  return {
    bytes: {
      // The builder is reused, so each output is copied.
      encode(/** @type {unknown} */ value) {
        builder.clear();
        builder.finish(buildRoot(builder, value));
        return Buffer.from(builder.asUint8Array());
      },
      decode: (/** @type {Buffer} */ data) => readRoot(open(data)),
    },
    lazy: { open, readAll: readRoot },
  };
}
