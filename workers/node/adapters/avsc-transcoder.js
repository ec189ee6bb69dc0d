import { readFileSync } from "node:fs";
import avro from "avsc";

/** @param {string} variable */
function typeIn(variable) {
  return avro.Type.forSchema(JSON.parse(readFileSync(process.env[variable] ?? "", "utf8")));
}

export default function setUp() {
  const reader = typeIn("SERDEMARK_READER_FILE");
  const resolver = reader.createResolver(typeIn("SERDEMARK_WRITER_FILE"));
  return {
    bytes: {
      encode: (/** @type {{ data: Buffer }} */ value) => value.data,
      decode: (/** @type {Buffer} */ data) => ({ data: reader.toBuffer(reader.fromBuffer(data, resolver)) }),
    },
  };
}
