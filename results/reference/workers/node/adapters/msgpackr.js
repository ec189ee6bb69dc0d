import { Packr, PackrStream, UnpackrStream, isNativeAccelerationEnabled } from "msgpackr";
import { overStreams } from "../harness/adapter.js";

/** @param {string} library */
export default function setUp(library) {
  if (!isNativeAccelerationEnabled) throw new Error("its native add-on did not load");
  // Without copyBuffers, decoded bytes would be views of the input.
  const options = { useRecords: library.endsWith("+records"), mapsAsObjects: true, copyBuffers: true };
  const packr = new Packr(options);
  return {
    bytes: {
      encode: (/** @type {unknown} */ value) => packr.pack(value),
      decode: (/** @type {Buffer} */ data) => packr.unpack(data),
    },
    stream: overStreams(
      () => new PackrStream({ ...options }),
      () => new UnpackrStream({ ...options }),
    ),
  };
}
