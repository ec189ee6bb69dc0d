package serdemark.adapters;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import serdemark.Adapter;

/** The calls of Jackson 2, which are the same for every format. */
public abstract class JacksonAdapter<T> implements Adapter.Streaming<T> {
  final ObjectWriter writer;
  final ObjectReader reader;

  JacksonAdapter(ObjectMapper mapper, Class<T> type) {
    writer = mapper.writerFor(type);
    reader = mapper.readerFor(type);
  }

  /** Gives these classes the shape of an array. In that shape, an enum is its index. */
  static ObjectMapper withArrays(ObjectMapper mapper, List<Class<?>> classes) {
    classes.forEach(type -> mapper.configOverride(type).setFormat(JsonFormat.Value.forShape(JsonFormat.Shape.ARRAY)));
    return mapper;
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
