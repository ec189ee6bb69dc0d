// An adapter for the Node worker that goes wrong in the way that its library's name says.
import { spawn } from "node:child_process";
import { writeSync } from "node:fs";
import { overText } from "../harness/adapter.js";
import { parse, stringify } from "./json.js";

let calls = 0;
const dropDates = (value) => ({ ...value, written: undefined });

function flood(descriptor, text) {
  const chunk = text.repeat(1 << 16);
  for (;;) {
    try {
      writeSync(descriptor, chunk);
    } catch {
      calls++; // The pipe is full.
    }
  }
}

function heldUp(value) {
  for (const end = performance.now() + 2; performance.now() < end; );
  return value;
}

const faults = {
  "slow-message": (value) => (value.isSlow ? heldUp(value) : value),
  pauses: (value) => (++calls % 1000 ? value : heldUp(value)),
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
  "quotes-input"(value) {
    throw new TypeError(`cannot write ${JSON.stringify(value)}`);
  },
  "logs-input"(value) {
    console.error(JSON.stringify(value));
    process.exit(1);
  },
  "drops-entries": (value) => ({ ...value, name: value.name.toLowerCase(), labels: {} }),
  "floods-stdout": () => flood(1, "{}\n"),
  "floods-stderr": () => flood(2, "noise\n"),
  "endless-line": () => flood(1, "x"),
  "eats-memory"() {
    for (const held = []; ; ) held.push(Buffer.alloc(1 << 24, 1));
  },
  // Its child is in a session of its own, as a daemon is.
  "hangs-with-child"() {
    spawn(process.execPath, ["-e", "setInterval(Date, 1000)"], { detached: true, stdio: "ignore" });
    for (;;) calls++;
  },
  prints(value) {
    if (calls++ < 3) console.log("a library's greeting");
    return value;
  },
};

// These read their own output, and come to harm on that of `indents`.
let isSpoiled = false;
const onForeign = {
  "reader-crashes": () => process.kill(process.pid, "SIGSEGV"),
  "reader-eats": faults["eats-memory"],
  "reader-spoils"() {
    isSpoiled = true;
    throw new SyntaxError("no indents, please");
  },
};

function decodeAs(library) {
  return (text) => {
    if (text.includes("\n")) onForeign[library]?.();
    if (library === "reader-changes" && text.includes("\n")) return { ...parse(text), name: "" };
    return isSpoiled ? null : parse(text);
  };
}

export default function setUp(library) {
  const fault = faults[library] ?? ((value) => value);
  const indent = library === "indents" ? "\n" : library === "pads" ? " " : "";
  const encode = (value) => indent + stringify(fault(value));
  return overText({ encode, decode: decodeAs(library) });
}
