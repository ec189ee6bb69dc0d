// Usage: node main.js ADAPTER_FILE LIBRARY_NAME. Serves the line protocol on stdin and stdout.
import { openSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { Session } from "./harness/session.js";
import { parseRequest, replyLine } from "./harness/protocol.js";

// Bun makes stdout non-blocking, so a long reply would fail. Reopening it restores blocking.
const replies = process.versions.bun ? openSync("/dev/stdout", "a") : 1;

// Send library output to stderr, so that it cannot corrupt a reply. Only Node's console writes to
// process.stdout.
Object.defineProperty(process, "stdout", { get: () => process.stderr });
console.log = console.info = console.debug = console.error;

const [adapterFile, library] = process.argv.slice(2);
const session = new Session(new URL(adapterFile, import.meta.url), library);

for await (const line of createInterface({ input: process.stdin })) {
  let reply;
  try {
    reply = await session.answer(parseRequest(line));
  } catch (error) {
    reply = { error: String(error), trace: error instanceof Error ? error.stack : undefined };
  }
  const bytes = Buffer.from(replyLine(reply));
  for (let sent = 0; sent < bytes.length; ) sent += writeSync(replies, bytes, sent);
}
