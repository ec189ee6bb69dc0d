package serdemark.adapters;

import io.protostuff.LinkedBuffer;
import io.protostuff.ProtostuffIOUtil;
import io.protostuff.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import serdemark.Adapter;

/** The calls that compiled and runtime schemas share. */
public class ProtostuffAdapter<T> implements Adapter.Streaming<T> {
  private final Schema<T> schema;

  // protostuff's guide recommends reusing this. Each result is a copy.
  private final LinkedBuffer buffer = LinkedBuffer.allocate();

  ProtostuffAdapter(Schema<T> schema) {
    this.schema = schema;
  }

  @Override
  public byte[] encode(T value) {
    try {
      return ProtostuffIOUtil.toByteArray(value, schema, buffer);
    } finally {
      buffer.clear();
    }
  }

  @Override
  public T decode(byte[] data) {
    T value = schema.newMessage();
    ProtostuffIOUtil.mergeFrom(data, value, schema);
    return value;
  }

  @Override
  public void write(T value, OutputStream stream) throws IOException {
    try {
      ProtostuffIOUtil.writeTo(stream, value, schema, buffer);
    } finally {
      buffer.clear();
    }
  }

  @Override
  public T read(InputStream stream) throws IOException {
    T value = schema.newMessage();
    ProtostuffIOUtil.mergeFrom(stream, value, schema, buffer);
    return value;
  }
}
