package serdemark.adapters;

import io.protostuff.GraphIOUtil;
import io.protostuff.LinkedBuffer;
import io.protostuff.Schema;
import java.util.function.Function;
import serdemark.Adapter;

/** protostuff's graph format, which keeps references, for a compiled or a runtime schema. */
public class ProtostuffGraphAdapter<T> implements Adapter<T> {
  private final Schema<T> schema;
  private final LinkedBuffer buffer = LinkedBuffer.allocate();

  public ProtostuffGraphAdapter(Schema<T> schema) {
    this.schema = schema;
  }

  @Override
  public byte[] encode(T value) {
    try {
      return GraphIOUtil.toByteArray(value, schema, buffer);
    } finally {
      buffer.clear();
    }
  }

  @Override
  public T decode(byte[] data) {
    T value = schema.newMessage();
    GraphIOUtil.mergeFrom(data, value, schema);
    return value;
  }

  /** Adds the conversions from and to the beans that protostuff's compiler generates. */
  public static final class OfBeans<P, T> extends ProtostuffGraphAdapter<T> implements Adapter.Converting<P, T> {
    private final Function<P, T> fromPlain;
    private final Function<T, P> toPlain;

    public OfBeans(Schema<T> schema, Function<P, T> fromPlain, Function<T, P> toPlain) {
      super(schema);
      this.fromPlain = fromPlain;
      this.toPlain = toPlain;
    }

    @Override
    public T fromPlain(P value) {
      return fromPlain.apply(value);
    }

    @Override
    public P toPlain(T value) {
      return toPlain.apply(value);
    }
  }
}
