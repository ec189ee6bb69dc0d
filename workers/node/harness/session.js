// The request handlers for one library and its loaded values.
import { readRoot, writeRoot } from "../model/plain.js";
import { HEADROOM_BYTES, collect, touchHeap, watch } from "./heap.js";
import { measureClock, nanoseconds, now, timeBlock, timeSingly } from "./timing.js";
import { Reader } from "./tokens.js";

/** @typedef {import("./protocol.js").Request} Request */
/** @typedef {import("./protocol.js").Reply} Reply */
/** @typedef {import("./timing.js").Operation} Operation */

const identity = (/** @type {unknown} */ value) => value;
const dataToken = (/** @type {string | Uint8Array} */ data) =>
  `x${Buffer.from(data).toString("hex")}`;

/** Wraps `encode` to flatten its output: V8 may return a rope, which it joins on the first read.
 * @param {(value: any) => string} encode */
function flattening(encode) {
  return (/** @type {unknown} */ value) => {
    const text = encode(value);
    return text.charCodeAt(text.length >> 1) < 0 ? "" : text;
  };
}

/** Wraps `decode` to read from a copy of the input, and then overwrite it. Strings are immutable.
 * @param {(input: any) => unknown} decode */
function overwriting(decode) {
  return async (/** @type {string | Buffer} */ input) => {
    if (typeof input === "string") return decode(input);
    const buffer = Buffer.from(input);
    const result = await decode(buffer);
    buffer.set(input.map((byte) => ~byte));
    return result;
  };
}

export class Session {
  #adapter;
  #library;
  /** @type {"bytes" | "text" | "stream"} */
  #api = "bytes";
  /** @type {Record<string, Operation>} */
  #operations = {};
  /** @type {unknown[]} */
  #plain = [];
  #excludesCollections = false;
  #readAll = identity;
  #isAsync = false;

  /** @param {URL} adapter @param {string} library */
  constructor(adapter, library) {
    this.#adapter = adapter;
    this.#library = library;
  }

  /** @param {Request} request @returns {Promise<Reply>} */
  async answer(request) {
    switch (request.request) {
      case "hello":
        return this.#hello();
      case "load":
        return this.#load(request);
      case "encode":
        return this.#encode(request.hold === "1");
      case "decode":
        return this.#decode(request.data, request.overwrite === "1");
      case "time":
        return this.#time(request.operation, Number(request.samples), Number(request.batch), request.singly === "1");
      case "last":
        return this.#last(request.operation);
      case "collect":
        collect();
        return {};
      case "count":
        return this.#count(request.operation, Number(request.calls));
      default:
        throw new Error(`unknown request ${request.request}`);
    }
  }

  #hello() {
    const runtime = process.versions.bun ?? process.versions.deno ?? process.versions.node;
    return { protocol: 1, runtime, ...measureClock(), headroom_bytes: HEADROOM_BYTES };
  }

  /** @param {Request} request */
  #load({ api, gc, count, values }) {
    const reader = new Reader(values);
    this.#api = /** @type {"bytes" | "text" | "stream"} */ (api);
    this.#plain = Array.from({ length: Number(count) }, () =>
      reader.isNull() ? null : readRoot(reader),
    );
    this.#excludesCollections = gc === "excluded";
    if (this.#excludesCollections) touchHeap();
    return {};
  }

  async #setUp() {
    if (this.#operations.serialize) return this.#operations;
    /** @type {import("./adapter.js").Codec} */
    const codec = (await import(this.#adapter.href)).default(this.#library);
    const api = codec[this.#api];
    if (!api) throw new Error(`no ${this.#api} API`);
    this.#isAsync = codec.isAsync ?? false;
    this.#readAll = codec.lazy?.readAll ?? identity;
    const { fromPlain = identity, toPlain = identity } = codec;
    const { encode, decode } = api;
    return (this.#operations = {
      serialize: { call: this.#api === "text" ? flattening(encode) : encode, inputs: [] },
      deserialize: { call: decode, inputs: [] },
      open: { call: codec.lazy?.open ?? decode, inputs: [] },
      from_plain: { call: fromPlain, inputs: this.#plain },
      to_plain: { call: toPlain, inputs: [] },
      serialize_plain: { call: (plain) => encode(fromPlain(plain)), inputs: this.#plain },
      deserialize_plain: { call: (data) => toPlain(decode(data)), inputs: [] },
    });
  }

  /** @param {boolean} hold */
  async #encode(hold) {
    const start = now();
    const { from_plain, serialize } = await this.#setUp();
    const outputs = [];
    let first_ns;
    for (const [index, plain] of this.#plain.entries()) {
      serialize.inputs[index] = from_plain.call(plain);
      const output = await serialize.call(serialize.inputs[index]);
      first_ns ??= nanoseconds(now() - start);
      outputs.push(hold ? output : Buffer.from(output));
    }
    return { data: outputs.map(dataToken).join(" "), first_ns, held: hold || undefined };
  }

  /** @param {string} data @param {boolean} overwrite */
  async #decode(data, overwrite) {
    const buffers = data.split(" ").map((token) => Buffer.from(token.slice(1), "hex"));
    const inputs = this.#api === "text" ? buffers.map(String) : buffers;
    const start = now();
    const { deserialize, open, to_plain, deserialize_plain } = await this.#setUp();
    const decode = overwrite ? overwriting(deserialize.call) : deserialize.call;
    const results = [];
    to_plain.inputs = [];
    let first_ns;
    for (const [index, input] of inputs.entries()) {
      to_plain.inputs[index] = await decode(input);
      results.push(to_plain.call(to_plain.inputs[index]));
      first_ns ??= nanoseconds(now() - start);
    }
    deserialize.inputs = open.inputs = deserialize_plain.inputs = inputs;
    const values = results.map(writeRoot).join(" ");
    return { values, first_ns, overwritten: overwrite || undefined };
  }

  /** @param {string} name @param {number} samples @param {number} batch */
  async #time(name, samples, batch, singly = false) {
    const [operation, awaited] = [this.#operations[name], this.#api === "stream" || this.#isAsync];
    const work = () =>
      singly ? timeSingly(operation, samples * batch, awaited) : timeBlock(operation, samples, batch, awaited);
    const { result, collections, allocated } = await watch(work, this.#excludesCollections);
    return { ns: Array.from(result, nanoseconds), collections, allocated_bytes: allocated };
  }

  /** Counts allocated bytes. An empty block measures what reading the counters itself allocates.
   * @param {string} name @param {number} calls */
  async #count(name, calls) {
    collect();
    collect(); // Waits until the Buffers that the first collection found are freed.
    const idle = (await this.#time(name, 1, 0)).allocated_bytes;
    const busy = (await this.#time(name, 1, calls)).allocated_bytes;
    return { bytes: idle === undefined || busy === undefined ? undefined : Math.max(0, busy - idle) };
  }

  /** @param {string} name */
  #last(name) {
    const { last } = this.#operations[name];
    const index = this.#plain.length - 1;
    if (name.startsWith("serialize")) return { index, data: dataToken(/** @type {Buffer} */ (last)) };
    if (name === "open") return { index, values: writeRoot(this.#readAll(last)) };
    const isPlain = name === "to_plain" || name === "deserialize_plain";
    return { index, values: writeRoot(isPlain ? last : this.#operations.to_plain.call(last)) };
  }
}
