import { DecoderStream, Encoder, EncoderStream, isNativeAccelerationEnabled } from "cbor-x";
import { overStreams } from "../harness/adapter.js";
import { hasBigInts } from "../model/plain.js";

/** @param {string} library */
export default function setUp(library) {
  if (!isNativeAccelerationEnabled) throw new Error("its native add-on did not load");
  const options = {
    useRecords: library.endsWith("+records"),
    mapsAsObjects: true,
    copyBuffers: true, // Or decoded bytes would be views of the input.
    int64AsNumber: !hasBigInts,
  };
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
