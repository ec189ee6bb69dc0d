import { deserialize, serialize } from "node:v8";

export default function setUp() {
  return { bytes: { encode: serialize, decode: deserialize } };
}
