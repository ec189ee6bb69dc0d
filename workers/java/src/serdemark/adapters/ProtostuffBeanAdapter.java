package serdemark.adapters;

import io.protostuff.Schema;
import java.util.function.Function;
import serdemark.Adapter;

/** Adds the conversions from and to the beans that protostuff's compiler generates. */
public final class ProtostuffBeanAdapter<P, T> extends ProtostuffAdapter<T> implements Adapter.Converting<P, T> {
  private final Function<P, T> fromPlain;
  private final Function<T, P> toPlain;

  public ProtostuffBeanAdapter(Schema<T> schema, Function<P, T> fromPlain, Function<T, P> toPlain) {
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
