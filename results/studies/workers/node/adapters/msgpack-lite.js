import msgpack from "msgpack-lite";
import { converting, overStreams } from "../harness/adapter.js";
import { fromInt64, toInt64 } from "../model/int64-buffer.js";
import { hasBigInts } from "../model/plain.js";

export default function setUp() {
  const options = { codec: msgpack.createCodec({ preset: true, int64: hasBigInts }) };
  return converting(toInt64, fromInt64, {
    bytes: {
      encode: (value) => msgpack.encode(value, options),
      decode: (data) => msgpack.decode(data, options),
    },
    stream: overStreams(
      () => msgpack.createEncodeStream(options),
      () => msgpack.createDecodeStream(options),
    ),
  });
}
