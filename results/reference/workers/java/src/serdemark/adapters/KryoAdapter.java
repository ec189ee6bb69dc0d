package serdemark.adapters;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.DefaultInstantiatorStrategy;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.objenesis.strategy.StdInstantiatorStrategy;
import serdemark.Adapter;

public final class KryoAdapter<T> implements Adapter.Streaming<T>, Adapter.Untyped {
  private static final int BUFFER_BYTES = 4096;

  private final Kryo kryo = new Kryo();
  private final Class<T> type;

  // Kryo's guide recommends reusing these. Each result is a copy.
  private final Output output = new Output(BUFFER_BYTES, -1);
  private final Output streamOutput = new Output(BUFFER_BYTES);
  private final Input streamInput = new Input(BUFFER_BYTES);

  public KryoAdapter(Class<T> type, boolean references) {
    this.type = type;
    kryo.setReferences(references);
    kryo.setRegistrationRequired(false);
    // The guide's advice for classes that have no default constructor. It changes nothing for others.
    kryo.setInstantiatorStrategy(new DefaultInstantiatorStrategy(new StdInstantiatorStrategy()));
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
    writeTo(output, value);
    return output.toBytes();
  }

  @Override
  public T decode(byte[] data) {
    return readFrom(new Input(data));
  }

  @Override
  public void write(T value, OutputStream stream) {
    streamOutput.setOutputStream(stream);
    writeTo(streamOutput, value);
    streamOutput.flush();
  }

  @Override
  public T read(InputStream stream) {
    streamInput.setInputStream(stream);
    return readFrom(streamInput);
  }

  @Override
  public Object copyUntyped(Object value) {
    output.reset();
    kryo.writeClassAndObject(output, value);
    return kryo.readClassAndObject(new Input(output.toBytes()));
  }

  // With references on, allowing a null costs nothing. Without them it would add a byte to each output.
  private void writeTo(Output target, T value) {
    if (kryo.getReferences()) {
      kryo.writeObjectOrNull(target, value, type);
    } else {
      kryo.writeObject(target, value);
    }
  }

  private T readFrom(Input source) {
    return kryo.getReferences() ? kryo.readObjectOrNull(source, type) : kryo.readObject(source, type);
  }
}
