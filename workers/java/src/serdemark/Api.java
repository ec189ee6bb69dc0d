package serdemark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;

/** One of an adapter's APIs: its calls, and the conversions of their output and input to and from bytes. */
record Api<T, O, I>(Call<T, O> serialize, Call<I, T> deserialize, Call<O, byte[]> toBytes, Call<byte[], I> toInput) {
  static <T> Api<T, ?, ?> of(Adapter<T> adapter, String name) {
    return switch (name) {
      case "bytes" -> new Api<T, byte[], byte[]>(adapter::encode, adapter::decode, data -> data, data -> data);
      case "text" -> text((Adapter.Text<T>) adapter);
      case "stream" -> stream((Adapter.Streaming<T>) adapter);
      default -> throw new UnsupportedOperationException("unknown API " + name);
    };
  }

  private static <T> Api<T, String, String> text(Adapter.Text<T> adapter) {
    return new Api<>(
        adapter::encodeText, adapter::decodeText, text -> text.getBytes(UTF_8), data -> new String(data, UTF_8));
  }

  private static <T> Api<T, ByteArrayOutputStream, byte[]> stream(Adapter.Streaming<T> adapter) {
    return new Api<>(
        value -> {
          var stream = new ByteArrayOutputStream();
          adapter.write(value, stream);
          return stream;
        },
        data -> adapter.read(new ByteArrayInputStream(data)),
        ByteArrayOutputStream::toByteArray,
        data -> data);
  }
}
