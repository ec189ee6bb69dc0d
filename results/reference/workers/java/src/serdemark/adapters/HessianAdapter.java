package serdemark.adapters;

import com.caucho.hessian.io.Hessian2Input;
import com.caucho.hessian.io.Hessian2Output;
import com.caucho.hessian.io.SerializerFactory;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import serdemark.Adapter;

public final class HessianAdapter<T> implements Adapter.Streaming<T>, Adapter.Untyped {
  private final Class<T> type;
  private final ByteArrayOutputStream scratch = new ByteArrayOutputStream();

  // Reused for their buffers. Both reset their class and reference tables between calls.
  private final Hessian2Output output = new Hessian2Output();
  private final Hessian2Input input = new Hessian2Input();

  public HessianAdapter(Class<T> type) {
    this.type = type;
    var factory = new SerializerFactory();
    output.setSerializerFactory(factory);
    input.setSerializerFactory(factory);
  }

  @Override
  public byte[] encode(T value) throws IOException {
    scratch.reset();
    write(value, scratch);
    return scratch.toByteArray();
  }

  @Override
  public T decode(byte[] data) throws IOException {
    return read(new ByteArrayInputStream(data));
  }

  @Override
  public void write(T value, OutputStream stream) throws IOException {
    output.init(stream);
    output.writeObject(value);
    output.flush();
  }

  @Override
  public T read(InputStream stream) throws IOException {
    input.init(stream);
    return type.cast(input.readObject(type));
  }

  @Override
  public Object copyUntyped(Object value) throws IOException {
    input.init(new ByteArrayInputStream(encode(type.cast(value))));
    return input.readObject();
  }
}
