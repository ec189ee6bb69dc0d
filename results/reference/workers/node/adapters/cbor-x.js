import { DecoderStream, Encoder, EncoderStream, isNativeAccelerationEnabled } from "cbor-x";
import { overStreams } from "../harness/adapter.js";

/** @param {string} library */
export default function setUp(library) {
  if (!isNativeAccelerationEnabled) throw new Error("its native add-on did not load");
  // Without copyBuffers, decoded bytes would be views of the input.
  const options = { useRecords: library.endsWith("+records"), mapsAsObjects: true, copyBuffers: true };
  const encoder = new Encoder(options);
  return {
    bytes: {
      encode: (/** @type {unknown} */ value) => encoder.encode(value),
      decode: (/** @type {Buffer} */ data) => encoder.decode(data),
    },
    stream: overStreams(
      () => new EncoderStream({ ...options }),
      () => new DecoderStream({ ...options }),
    ),
  };
}
