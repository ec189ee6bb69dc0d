// An adapter for the Node worker that goes wrong in the way that its library's name says.
import { writeSync } from "node:fs";
import { overText } from "../harness/adapter.js";
import { parse, stringify } from "./json.js";

let calls = 0;
const dropDates = (value) => ({ ...value, written: undefined });

const faults = {
  "drops-dates": dropDates,
  "drops-dates-later": (value) => (++calls > 20 ? dropDates(value) : value),
  crashes() {
    console.error("out of luck");
    process.kill(process.pid, "SIGKILL");
  },
  hangs() {
    for (;;) calls++;
  },
  nonsense(value) {
    writeSync(1, "not a reply\n");
    return value;
  },
  throws() {
    throw new RangeError("too far");
  },
  refuses() {
    throw new RangeError("too far");
  },
  prints(value) {
    if (calls++ < 3) console.log("a library's greeting");
    return value;
  },
};

export default function setUp(library) {
  const fault = faults[library];
  return overText({ encode: (value) => stringify(fault(value)), decode: parse });
}
