// Usage: node main.js ADAPTER_FILE LIBRARY_NAME. Answers the line protocol on stdin and stdout.
import { writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { Session } from "./harness/session.js";
import { parseRequest, replyLine } from "./harness/protocol.js";

Object.defineProperty(process, "stdout", { get: () => process.stderr });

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
  for (let sent = 0; sent < bytes.length; ) sent += writeSync(1, bytes, sent);
}
