package serdemark.adapters;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import serdemark.Adapter;

public final class JacksonCborAdapter<T> implements Adapter.Streaming<T> {
  private final ObjectWriter writer;
  private final ObjectReader reader;

  public JacksonCborAdapter(Class<T> type) {
    // Times are milliseconds. The default, seconds with a fraction, goes through a BigDecimal.
    var mapper = CBORMapper.builder()
        .addModule(new JavaTimeModule())
        .disable(SerializationFeature.WRITE_DATE_TIMESTAMPS_AS_NANOSECONDS)
        .disable(DeserializationFeature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS)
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
  public void write(T value, OutputStream stream) throws IOException {
    writer.writeValue(stream, value);
  }

  @Override
  public T read(InputStream stream) throws IOException {
    return reader.readValue(stream);
  }
}
