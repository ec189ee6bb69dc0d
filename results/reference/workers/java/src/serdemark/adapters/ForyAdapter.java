package serdemark.adapters;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.apache.fory.Fory;
import org.apache.fory.io.ForyInputStream;
import org.apache.fory.logging.LoggerFactory;
import serdemark.Adapter;

public final class ForyAdapter<T> implements Adapter.Streaming<T>, Adapter.Untyped {
  private final Fory fory;
  private final Class<T> type;

  /** In compatible mode, each message describes its classes, so that a reader's may differ. */
  public ForyAdapter(Class<T> type, List<Class<?>> classes, boolean compatible) {
    this.type = type;
    LoggerFactory.disableLogging();
    fory = Fory.builder().withXlang(false).withCompatible(compatible).build();
    classes.forEach(fory::register);
  }

  @Override
  public byte[] encode(T value) {
    return fory.serialize(value);
  }

  @Override
  public T decode(byte[] data) {
    return fory.deserialize(data, type);
  }

  @Override
  public void write(T value, OutputStream stream) {
    fory.serialize(stream, value);
  }

  @Override
  public T read(InputStream stream) {
    return fory.deserialize(new ForyInputStream(stream), type);
  }

  @Override
  public Object copyUntyped(Object value) {
    return fory.deserialize(fory.serialize(value));
  }
}
