package serdemark.adapters;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import serdemark.Adapter;

public final class SerializableAdapter<T> implements Adapter.Streaming<T>, Adapter.Untyped {
  private final Class<T> type;
  private final ByteArrayOutputStream scratch = new ByteArrayOutputStream();

  public SerializableAdapter(Class<T> type) {
    this.type = type;
  }

  @Override
  public byte[] encode(T value) throws IOException {
    scratch.reset();
    write(value, scratch);
    return scratch.toByteArray();
  }

  @Override
  public T decode(byte[] data) throws IOException, ClassNotFoundException {
    return read(new ByteArrayInputStream(data));
  }

  @Override
  public void write(T value, OutputStream stream) throws IOException {
    try (var output = new ObjectOutputStream(stream)) {
      output.writeObject(value);
    }
  }

  @Override
  public T read(InputStream stream) throws IOException, ClassNotFoundException {
    try (var input = new ObjectInputStream(stream)) {
      return type.cast(input.readObject());
    }
  }

  @Override
  public Object copyUntyped(Object value) throws IOException, ClassNotFoundException {
    try (var input = new ObjectInputStream(new ByteArrayInputStream(encode(type.cast(value))))) {
      return input.readObject();
    }
  }
}
