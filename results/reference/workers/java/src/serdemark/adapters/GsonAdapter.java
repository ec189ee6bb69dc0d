package serdemark.adapters;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.Strictness;
import com.google.gson.ToNumberPolicy;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.time.Instant;
import java.util.Base64;
import java.util.function.Function;
import serdemark.Adapter;

public final class GsonAdapter<T> implements Adapter.Text<T>, Adapter.Streaming<T> {
  // By default it accepts malformed JSON, drops a map's nulls, and reads any untyped number as a double.
  private final Gson gson = new GsonBuilder()
      .setStrictness(Strictness.STRICT)
      .serializeNulls()
      .setObjectToNumberStrategy(ToNumberPolicy.LONG_OR_DOUBLE)
      .disableHtmlEscaping()
      .registerTypeAdapter(Instant.class, asText(Instant::toString, Instant::parse))
      .registerTypeAdapter(byte[].class, asText(Base64.getEncoder()::encodeToString, Base64.getDecoder()::decode))
      .create();
  private final Class<T> type;

  public GsonAdapter(Class<T> type) {
    this.type = type;
  }

  private static <V> TypeAdapter<V> asText(Function<V, String> format, Function<String, V> parse) {
    return new TypeAdapter<V>() {
      @Override
      public void write(JsonWriter writer, V value) throws IOException {
        writer.value(format.apply(value));
      }

      @Override
      public V read(JsonReader reader) throws IOException {
        return parse.apply(reader.nextString());
      }
    }.nullSafe();
  }

  @Override
  public byte[] encode(T value) {
    return encodeText(value).getBytes(UTF_8);
  }

  @Override
  public T decode(byte[] data) {
    return decodeText(new String(data, UTF_8));
  }

  @Override
  public String encodeText(T value) {
    return gson.toJson(value, type);
  }

  @Override
  public T decodeText(String text) {
    return gson.fromJson(text, type);
  }

  // Gson writes token by token, so the writer needs a buffer. Its reader has its own.
  @Override
  public void write(T value, OutputStream stream) throws IOException {
    var writer = new BufferedWriter(new OutputStreamWriter(stream, UTF_8));
    gson.toJson(value, type, writer);
    writer.flush();
  }

  @Override
  public T read(InputStream stream) {
    return gson.fromJson(new InputStreamReader(stream, UTF_8), type);
  }
}
