import {
  Packr,
  PackrStream,
  RESET_BUFFER_MODE,
  UnpackrStream,
  isNativeAccelerationEnabled,
} from "msgpackr";
import { overStreams } from "../harness/adapter.js";
import { hasBigInts } from "../model/plain.js";

/** @param {string} library */
export default function setUp(library) {
  if (!isNativeAccelerationEnabled) throw new Error("its native add-on did not load");
  const options = {
    useRecords: library.endsWith("+records"),
    mapsAsObjects: true,
    copyBuffers: true, // Otherwise decoded bytes would be views of the input.
    int64AsType: /** @type {"bigint" | "number"} */ (hasBigInts ? "bigint" : "number"),
  };
  const packr = new Packr(options);
  return {
    bytes: {
      // `pack` returns a view of its reused internal buffer, so each output is copied.
      encode: (/** @type {unknown} */ value) => Buffer.from(packr.pack(value, RESET_BUFFER_MODE)),
      decode: (/** @type {Buffer} */ data) => packr.unpack(data),
    },
    stream: overStreams(
      () => new PackrStream({ ...options }),
      () => new UnpackrStream({ ...options }),
    ),
  };
}
