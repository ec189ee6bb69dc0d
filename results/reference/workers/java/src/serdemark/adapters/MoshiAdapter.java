package serdemark.adapters;

import com.squareup.moshi.JsonAdapter;
import com.squareup.moshi.JsonReader;
import com.squareup.moshi.JsonWriter;
import com.squareup.moshi.Moshi;
import dataset.moshi.OmitNull;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Base64;
import java.util.function.Function;
import okio.Buffer;
import okio.Okio;
import serdemark.Adapter;

public final class MoshiAdapter<T> implements Adapter.Text<T>, Adapter.Streaming<T> {
  private final JsonAdapter<T> adapter;

  public MoshiAdapter(Class<T> type) {
    ValueWriter<byte[]> base64 = (writer, bytes) -> writer.value(Base64.getEncoder().encodeToString(bytes));
    var moshi = new Moshi.Builder()
        .add(Instant.class, scalar((writer, time) -> writer.value(time.toString()), Instant::parse))
        .add(byte[].class, scalar(base64, Base64.getDecoder()::decode))
        .add(BigInteger.class, scalar(JsonWriter::value, BigInteger::new))
        .add(new OmitNull.Factory())
        .build();
    // By default it drops every null, also from a map.
    adapter = moshi.adapter(type).serializeNulls();
  }

  private interface ValueWriter<V> {
    void write(JsonWriter writer, V value) throws IOException;
  }

  private static <V> JsonAdapter<V> scalar(ValueWriter<V> valueWriter, Function<String, V> parse) {
    return new JsonAdapter<V>() {
      @Override
      public void toJson(JsonWriter writer, V value) throws IOException {
        valueWriter.write(writer, value);
      }

      @Override
      public V fromJson(JsonReader reader) throws IOException {
        return parse.apply(reader.nextString());
      }
    }.nullSafe();
  }

  @Override
  public byte[] encode(T value) throws IOException {
    var buffer = new Buffer();
    adapter.toJson(buffer, value);
    return buffer.readByteArray();
  }

  @Override
  public T decode(byte[] data) throws IOException {
    return adapter.fromJson(new Buffer().write(data));
  }

  @Override
  public String encodeText(T value) {
    return adapter.toJson(value);
  }

  @Override
  public T decodeText(String text) throws IOException {
    return adapter.fromJson(text);
  }

  @Override
  public void write(T value, OutputStream stream) throws IOException {
    try (var sink = Okio.buffer(Okio.sink(stream))) {
      adapter.toJson(sink, value);
    }
  }

  @Override
  public T read(InputStream stream) throws IOException {
    try (var source = Okio.buffer(Okio.source(stream))) {
      return adapter.fromJson(source);
    }
  }
}
