import { DecoderStream, Encoder, EncoderStream, isNativeAccelerationEnabled } from "cbor-x";
import { overStreams } from "../harness/adapter.js";
import { hasBigInts } from "../model/plain.js";

/** @param {string} library */
export default function setUp(library) {
  if (!isNativeAccelerationEnabled) throw new Error("its native add-on did not load");
  const options = {
    useRecords: library.endsWith("+records"),
    mapsAsObjects: true,
    copyBuffers: true, // Otherwise decoded bytes would be views of the input.
    int64AsNumber: !hasBigInts,
  };
  // Its type declarations lack useBuffer, which its guide recommends.
  const encoder = /** @type {Encoder & { useBuffer(buffer: Buffer): void }} */ (new Encoder(options));
  let scratch = Buffer.allocUnsafeSlow(8192);
  return {
    bytes: {
      encode(/** @type {unknown} */ value) {
        encoder.useBuffer(scratch);
        const view = encoder.encode(value);
        // It reserves three bytes per character, so it needs more space than it uses.
        if (3 * view.length > scratch.length) scratch = Buffer.allocUnsafeSlow(4 * view.length);
        return Buffer.from(view);
      },
      decode: (/** @type {Buffer} */ data) => encoder.decode(data),
    },
    stream: overStreams(
      () => new EncoderStream({ ...options }),
      () => new DecoderStream({ ...options }),
    ),
  };
}
