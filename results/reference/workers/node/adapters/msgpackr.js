import { Packr, PackrStream, UnpackrStream, isNativeAccelerationEnabled } from "msgpackr";
import { overStreams } from "../harness/adapter.js";
import { hasBigInts } from "../model/plain.js";

/** @param {string} library */
export default function setUp(library) {
  if (!isNativeAccelerationEnabled) throw new Error("its native add-on did not load");
  const options = {
    useRecords: library.endsWith("+records"),
    mapsAsObjects: true,
    copyBuffers: true, // Or decoded bytes would be views of the input.
    int64AsType: /** @type {"bigint" | "number"} */ (hasBigInts ? "bigint" : "number"),
  };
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
