// The adapter interface. The default export of each file in adapters/ takes a library name, sets
// the library up and returns a Codec.

/**
 * @typedef {object} Api
 * @property {(value: any) => any} encode
 * @property {(data: any) => any} decode
 *
 * @typedef {object} Lazy The two stages of decoding.
 * @property {(data: Buffer) => any} open
 * @property {(view: any) => any} readAll
 *
 * @typedef {object} Codec
 * @property {Api} bytes Buffers.
 * @property {Api} [text] Strings.
 * @property {Api} [stream] Buffers, through promises.
 * @property {(plain: any) => any} [fromPlain] For a library with its own classes.
 * @property {(message: any) => any} [toPlain]
 * @property {Lazy} [lazy] For a library that reads fields on demand.
 * @property {boolean} [isAsync] Whether `decode` and `open` return promises.
 */

/** Builds a Codec for a string-only library. Its bytes API includes the UTF-8 conversion.
 * @param {Api} text @returns {Codec} */
export function overText(text) {
  return {
    text,
    bytes: {
      encode: (value) => Buffer.from(text.encode(value)),
      decode: (data) => text.decode(data.toString()),
    },
  };
}

/** Builds the stream API from a library's encoding and decoding Duplex streams.
 * @param {() => import("node:stream").Duplex} encoder
 * @param {() => import("node:stream").Duplex} decoder
 * @returns {Api} */
export function overStreams(encoder, decoder) {
  return {
    // Even a single chunk is copied, since it may be a view of the library's own buffer.
    encode: async (value) => Buffer.concat(await pump(encoder(), value)),
    decode: async (data) => (await pump(decoder(), data))[0],
  };
}

/** Wraps a Codec to apply `before` to each value to encode, and `after` to each decoded value.
 * @param {(value: any) => any} before @param {(value: any) => any} after
 * @param {{ bytes: Api, stream: Api }} codec @returns {Codec} */
export function converting(before, after, { bytes, stream }) {
  return {
    bytes: {
      encode: (value) => bytes.encode(before(value)),
      decode: (data) => after(bytes.decode(data)),
    },
    stream: {
      encode: (value) => stream.encode(before(value)),
      decode: async (data) => after(await stream.decode(data)),
    },
  };
}

/** @param {import("node:stream").Duplex} stream @param {unknown} input @returns {Promise<any[]>} */
function pump(stream, input) {
  return new Promise((resolve, reject) => {
    /** @type {unknown[]} */
    const outputs = [];
    stream.on("data", (output) => outputs.push(output));
    stream.on("end", () => resolve(outputs)).on("error", reject);
    stream.end(input);
  });
}
