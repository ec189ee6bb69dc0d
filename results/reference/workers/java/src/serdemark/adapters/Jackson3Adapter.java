package serdemark.adapters;

import java.io.InputStream;
import java.io.OutputStream;
import serdemark.Adapter;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

public final class Jackson3Adapter<T> implements Adapter.Text<T>, Adapter.Streaming<T> {
  private final ObjectWriter writer;
  private final ObjectReader reader;

  public Jackson3Adapter(Class<T> type) {
    // ISO 8601 times and the fast double parser, which are opt-in in Jackson 2, are its defaults.
    // Its migration guide names two defaults as slower than Jackson 2's, which these restore.
    var factory = JsonFactory.builder().recyclerPool(JsonRecyclerPools.threadLocalPool()).build();
    var mapper = JsonMapper.builder(factory).disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).build();
    writer = mapper.writerFor(type);
    reader = mapper.readerFor(type);
  }

  @Override
  public byte[] encode(T value) {
    return writer.writeValueAsBytes(value);
  }

  @Override
  public T decode(byte[] data) {
    return reader.readValue(data);
  }

  @Override
  public String encodeText(T value) {
    return writer.writeValueAsString(value);
  }

  @Override
  public T decodeText(String text) {
    return reader.readValue(text);
  }

  @Override
  public void write(T value, OutputStream stream) {
    writer.writeValue(stream, value);
  }

  @Override
  public T read(InputStream stream) {
    return reader.readValue(stream);
  }
}
