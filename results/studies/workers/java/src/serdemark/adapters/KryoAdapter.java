package serdemark.adapters;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import serdemark.Adapter;

public final class KryoAdapter<T> implements Adapter.Streaming<T> {
  private static final int BUFFER_BYTES = 4096;

  private final Kryo kryo = new Kryo();
  private final Class<T> type;

  // Kryo's guide advises keeping these. They are scratch space: each result is a copy.
  private final Output output = new Output(BUFFER_BYTES, -1);
  private final Output streamOutput = new Output(BUFFER_BYTES);
  private final Input streamInput = new Input(BUFFER_BYTES);

  public KryoAdapter(Class<T> type, boolean references) {
    this.type = type;
    kryo.setReferences(references);
    kryo.setRegistrationRequired(false);
  }

  /** Registers every class, so that the output holds numbers in place of their names. */
  public KryoAdapter<T> register(List<Class<?>> classes) {
    kryo.setRegistrationRequired(true);
    classes.forEach(kryo::register);
    List.of(ArrayList.class, HashMap.class, Instant.class, byte[].class).forEach(kryo::register);
    return this;
  }

  @Override
  public byte[] encode(T value) {
    output.reset();
    kryo.writeObject(output, value);
    return output.toBytes();
  }

  @Override
  public T decode(byte[] data) {
    return kryo.readObject(new Input(data), type);
  }

  @Override
  public void write(T value, OutputStream stream) {
    streamOutput.setOutputStream(stream);
    kryo.writeObject(streamOutput, value);
    streamOutput.flush();
  }

  @Override
  public T read(InputStream stream) {
    streamInput.setInputStream(stream);
    return kryo.readObject(streamInput, type);
  }
}
