package serdemark.adapters;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import serdemark.Adapter;

public final class JacksonJsonAdapter<T> implements Adapter.Text<T>, Adapter.Streaming<T> {
  private final ObjectWriter writer;
  private final ObjectReader reader;

  public JacksonJsonAdapter(Class<T> type) {
    // Times are ISO 8601 text, as in the other JSON libraries.
    var mapper = JsonMapper.builder()
        .addModule(new JavaTimeModule())
        .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
        .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
        .build();
    writer = mapper.writerFor(type);
    reader = mapper.readerFor(type);
  }

  @Override
  public byte[] encode(T value) throws IOException {
    return writer.writeValueAsBytes(value);
  }

  @Override
  public T decode(byte[] data) throws IOException {
    return reader.readValue(data);
  }

  @Override
  public String encodeText(T value) throws IOException {
    return writer.writeValueAsString(value);
  }

  @Override
  public T decodeText(String text) throws IOException {
    return reader.readValue(text);
  }

  @Override
  public void write(T value, OutputStream stream) throws IOException {
    writer.writeValue(stream, value);
  }

  @Override
  public T read(InputStream stream) throws IOException {
    return reader.readValue(stream);
  }
}
