package serdemark;

import java.util.ArrayList;
import java.util.List;

/** A library that has been set up. P is the application's type, and T the library's, mostly the same. */
final class Benchmark<P, T, O, I> {
  /** A result, and the clock's reading when the library had made it. */
  record Stamped<R>(R result, long nanos) {}

  private final Adapter<T> adapter;
  private final Api<T, O, I> api;
  private final Adapter.Converting<P, T> converter;

  private Benchmark(Adapter<T> adapter, Api<T, O, I> api, Adapter.Converting<P, T> converter) {
    this.adapter = adapter;
    this.api = api;
    this.converter = converter;
  }

  @SuppressWarnings("unchecked")
  static <P, T> Benchmark<P, T, ?, ?> of(Adapter<T> adapter, String api) {
    var converter = adapter instanceof Adapter.Converting<?, T> ? (Adapter.Converting<P, T>) adapter : null;
    return new Benchmark<>(adapter, Api.of(adapter, api), converter);
  }

  Stamped<byte[]> encode(P value) throws Exception {
    O output = api.serialize().apply(fromPlain(value));
    long end = System.nanoTime();
    return new Stamped<>(api.toBytes().apply(output), end);
  }

  Stamped<P> decode(byte[] data) throws Exception {
    long paused = System.nanoTime();
    I input = api.toInput().apply(data);
    long pause = System.nanoTime() - paused;
    P value = toPlain(api.deserialize().apply(input));
    long end = System.nanoTime();
    return new Stamped<>(value, end - pause);
  }

  /** Decodes from an array of its own, and changes every byte of that before the result is read. */
  Stamped<P> decodeAndOverwrite(byte[] data) throws Exception {
    byte[] buffer = data.clone();
    T value = api.deserialize().apply(api.toInput().apply(buffer));
    for (int index = 0; index < buffer.length; index++) {
      buffer[index] = (byte) ~data[index];
    }
    return new Stamped<>(toPlain(value), System.nanoTime());
  }

  Reply fixture(String name, P value) throws Exception {
    return Fixtures.attempt(name, adapter, fromPlain(value));
  }

  Operation<?, ?> operation(String name, List<P> values, List<byte[]> data, Call<P, WordWriter> spell)
      throws Exception {
    Call<T, WordWriter> spellOwn = value -> spell.apply(toPlain(value));
    return switch (name) {
      case "serialize" -> serializing(values);
      case "deserialize" -> new Operation<>(map(data, api.toInput()), api.deserialize(), "values", spellOwn);
      case "open" -> opening((Adapter.Lazy<T, ?>) adapter, data, spellOwn);
      case "from_plain" -> new Operation<P, T>(values, converter::fromPlain, "values", spellOwn);
      case "to_plain" ->
          new Operation<T, P>(map(map(data, api.toInput()), api.deserialize()), converter::toPlain, "values", spell);
      default -> throw new UnsupportedOperationException("there is no operation " + name);
    };
  }

  private Operation<T, O> serializing(List<P> values) throws Exception {
    Call<O, WordWriter> spell = output -> new WordWriter().writeBytes(api.toBytes().apply(output));
    var operation = new Operation<>(map(values, this::fromPlain), api.serialize(), "data", spell);
    boolean stale = converter != null && converter.remembersEncoding();
    return stale ? operation.renewing(index -> fromPlain(values.get(index))) : operation;
  }

  private <V> Operation<byte[], V> opening(Adapter.Lazy<T, V> lazy, List<byte[]> data, Call<T, WordWriter> spell) {
    return new Operation<>(data, lazy::open, "values", view -> spell.apply(lazy.readAll(view)));
  }

  @SuppressWarnings("unchecked")
  private T fromPlain(P value) {
    return converter == null || value == null ? (T) value : converter.fromPlain(value);
  }

  @SuppressWarnings("unchecked")
  private P toPlain(T value) {
    return converter == null || value == null ? (P) value : converter.toPlain(value);
  }

  private static <A, B> List<B> map(List<A> items, Call<A, B> convert) throws Exception {
    var results = new ArrayList<B>();
    for (A item : items) {
      results.add(convert.apply(item));
    }
    return results;
  }
}
