package serdemark;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One library and its values. The library is not touched until its first call, so that call is
 * cold.
 */
final class Session<P> {
  private final Function<TokenReader, P> read;
  private final BiConsumer<TokenWriter, P> write;
  private final Supplier<Adapter<?>> setUp;
  private final List<P> values = new ArrayList<>();
  private final List<byte[]> data = new ArrayList<>();
  private final Map<String, Operation<?, ?>> operations = new HashMap<>();
  private String api;
  private TokenReader source;
  private Adapter<?> adapter;
  private Benchmark<P, ?, ?, ?> benchmark;

  Session(Function<TokenReader, P> read, BiConsumer<TokenWriter, P> write, Supplier<Adapter<?>> setUp) {
    this.read = read;
    this.write = write;
    this.setUp = setUp;
  }

  void load(String apiName, int count, TokenReader tokens) {
    api = apiName;
    source = tokens;
    while (values.size() < count) {
      values.add(tokens.readOptional(() -> read.apply(tokens)));
    }
  }

  Reply encode(boolean hold) throws Exception {
    var outputs = new ArrayList<byte[]>();
    long firstNanos = 0;
    for (P value : values) {
      long start = startCall();
      var encoded = benchmark.encode(value);
      firstNanos = firstNanos == 0 ? encoded.nanos() - start : firstNanos;
      outputs.add(hold ? encoded.result() : encoded.result().clone());
    }
    var tokens = new TokenWriter();
    outputs.forEach(tokens::writeBytes);
    return new Reply().add("data", tokens).add("first_ns", firstNanos).flag("held", hold);
  }

  Reply decode(TokenReader tokens, boolean overwrite) throws Exception {
    data.clear();
    while (!tokens.atEnd()) {
      data.add(tokens.readBytes());
    }
    operations.remove("deserialize");
    operations.remove("open");
    operations.remove("to_plain");
    operations.remove("deserialize_plain");

    var output = new TokenWriter();
    long firstNanos = 0;
    for (byte[] item : data) {
      long start = startCall();
      var decoded = overwrite ? benchmark.decodeAndOverwrite(item) : benchmark.decode(item);
      firstNanos = firstNanos == 0 ? decoded.nanos() - start : firstNanos;
      write.accept(output, decoded.result());
    }
    return new Reply().add("values", output).add("first_ns", firstNanos).flag("overwritten", overwrite);
  }

  /** Runs a fixture on a fresh copy of the value, since fixtures modify it. */
  Reply fixture(String name) throws Exception {
    startCall();
    return benchmark.fixture(name, read.apply(source.fromStart()));
  }

  Operation<?, ?> operation(String name) throws Exception {
    if (!operations.containsKey(name)) {
      operations.put(name, benchmark.operation(name, values, data, this::format));
    }
    return operations.get(name);
  }

  /** Returns an operation for each thread. Unless they share the adapter, each sets up its own. */
  List<Operation<?, ?>> operationsForThreads(String name, int threads, boolean isShared) throws Exception {
    var perThread = new ArrayList<Operation<?, ?>>();
    while (perThread.size() < threads) {
      Adapter<?> threadAdapter = isShared ? adapter : setUp.get();
      Benchmark<P, ?, ?, ?> threadBenchmark = Benchmark.of(threadAdapter, api);
      perThread.add(threadBenchmark.operation(name, values, data, this::format));
    }
    return perThread;
  }

  /** Sets the library up if necessary, and returns a start time that includes the setup. */
  private long startCall() {
    long setUpNanos = 0;
    if (benchmark == null) {
      long start = System.nanoTime();
      adapter = setUp.get();
      setUpNanos = System.nanoTime() - start;
      benchmark = Benchmark.of(adapter, api);
    }
    return System.nanoTime() - setUpNanos;
  }

  private TokenWriter format(P value) {
    var tokens = new TokenWriter();
    write.accept(tokens, value);
    return tokens;
  }
}
