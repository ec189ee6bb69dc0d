package serdemark;

import java.util.ArrayList;
import java.util.List;

/** A library that has been set up. P is the application's type, and T the library's; they are usually the same. */
final class Benchmark<P, T, O, I> {
  /** A result, and the time at which the library returned it. */
  record Timestamped<R>(R result, long nanos) {}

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

  Timestamped<byte[]> encode(P value) throws Exception {
    O output = api.serialize().apply(fromPlain(value));
    long end = System.nanoTime();
    return new Timestamped<>(api.toBytes().apply(output), end);
  }

  Timestamped<P> decode(byte[] data) throws Exception {
    long conversionStart = System.nanoTime();
    I input = api.toInput().apply(data);
    long conversionNanos = System.nanoTime() - conversionStart;
    P value = toPlain(api.deserialize().apply(input));
    long end = System.nanoTime();
    return new Timestamped<>(value, end - conversionNanos);
  }

  /** Decodes from a copy of the input, and overwrites that copy before the result is read. */
  Timestamped<P> decodeAndOverwrite(byte[] data) throws Exception {
    byte[] buffer = data.clone();
    T value = api.deserialize().apply(api.toInput().apply(buffer));
    for (int index = 0; index < buffer.length; index++) {
      buffer[index] = (byte) ~data[index];
    }
    return new Timestamped<>(toPlain(value), System.nanoTime());
  }

  Reply fixture(String name, P value) throws Exception {
    return Fixtures.attempt(name, adapter, fromPlain(value));
  }

  Operation<?, ?> operation(String name, List<P> values, List<byte[]> data, Call<P, TokenWriter> format)
      throws Exception {
    Call<T, TokenWriter> formatMessage = value -> format.apply(toPlain(value));
    return switch (name) {
      case "serialize" -> serializeOperation(values);
      case "deserialize" -> new Operation<>(map(data, api.toInput()), api.deserialize(), "values", formatMessage);
      case "open" -> openOperation((Adapter.Lazy<T, ?>) adapter, data, formatMessage);
      case "from_plain" -> new Operation<P, T>(values, converter::fromPlain, "values", formatMessage);
      case "to_plain" ->
          new Operation<T, P>(map(map(data, api.toInput()), api.deserialize()), converter::toPlain, "values", format);
      case "serialize_plain" ->
          new Operation<P, O>(
              values, value -> api.serialize().apply(converter.fromPlain(value)), "data", this::formatOutput);
      case "deserialize_plain" ->
          new Operation<I, P>(
              map(data, api.toInput()), input -> converter.toPlain(api.deserialize().apply(input)), "values", format);
      default -> throw new UnsupportedOperationException("unknown operation " + name);
    };
  }

  private Operation<T, O> serializeOperation(List<P> values) throws Exception {
    var operation = new Operation<T, O>(map(values, this::fromPlain), api.serialize(), "data", this::formatOutput);
    boolean needsFreshInputs = converter != null && converter.remembersEncoding();
    return needsFreshInputs ? operation.withFreshInputs(index -> fromPlain(values.get(index))) : operation;
  }

  private TokenWriter formatOutput(O output) throws Exception {
    return new TokenWriter().writeBytes(api.toBytes().apply(output));
  }

  private <V> Operation<byte[], V> openOperation(
      Adapter.Lazy<T, V> lazy, List<byte[]> data, Call<T, TokenWriter> format) {
    return new Operation<>(data, lazy::open, "values", view -> format.apply(lazy.readAll(view)));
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
