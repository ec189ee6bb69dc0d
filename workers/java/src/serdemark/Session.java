package serdemark;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** One library and its values. The library is left alone until its first call, so that this is cold. */
final class Session<P> {
  private final Function<WordReader, P> read;
  private final BiConsumer<WordWriter, P> write;
  private final Supplier<Adapter<?>> setUp;
  private final List<P> values = new ArrayList<>();
  private final List<byte[]> data = new ArrayList<>();
  private final Map<String, Operation<?, ?>> operations = new HashMap<>();
  private String api;
  private WordReader source;
  private Benchmark<P, ?, ?, ?> benchmark;

  Session(Function<WordReader, P> read, BiConsumer<WordWriter, P> write, Supplier<Adapter<?>> setUp) {
    this.read = read;
    this.write = write;
    this.setUp = setUp;
  }

  void load(String apiName, int count, WordReader words) {
    api = apiName;
    source = words;
    while (values.size() < count) {
      values.add(words.readOptional(() -> read.apply(words)));
    }
  }

  Reply encode(boolean hold) throws Exception {
    var outputs = new ArrayList<byte[]>();
    long first = 0;
    for (P value : values) {
      long start = startCall();
      var encoded = benchmark.encode(value);
      first = first == 0 ? encoded.nanos() - start : first;
      outputs.add(hold ? encoded.result() : encoded.result().clone());
    }
    var words = new WordWriter();
    outputs.forEach(words::writeBytes);
    return new Reply().add("data", words).add("first_ns", first).flag("held", hold);
  }

  Reply decode(WordReader words, boolean overwrite) throws Exception {
    data.clear();
    while (!words.atEnd()) {
      data.add(words.readBytes());
    }
    operations.remove("deserialize");
    operations.remove("open");
    operations.remove("to_plain");

    var output = new WordWriter();
    long first = 0;
    for (byte[] item : data) {
      long start = startCall();
      var decoded = overwrite ? benchmark.decodeAndOverwrite(item) : benchmark.decode(item);
      first = first == 0 ? decoded.nanos() - start : first;
      write.accept(output, decoded.result());
    }
    return new Reply().add("values", output).add("first_ns", first).flag("overwritten", overwrite);
  }

  /** A fixture changes its value, so it gets one of its own. */
  Reply fixture(String name) throws Exception {
    startCall();
    return benchmark.fixture(name, read.apply(source.fromStart()));
  }

  Operation<?, ?> operation(String name) throws Exception {
    if (!operations.containsKey(name)) {
      operations.put(name, benchmark.operation(name, values, data, this::spell));
    }
    return operations.get(name);
  }

  /** Reads the clock, put back by the time of the library's set-up if that was still to do. */
  private long startCall() {
    long setUpNanos = 0;
    if (benchmark == null) {
      long start = System.nanoTime();
      Adapter<?> adapter = setUp.get();
      setUpNanos = System.nanoTime() - start;
      benchmark = Benchmark.of(adapter, api);
    }
    return System.nanoTime() - setUpNanos;
  }

  private WordWriter spell(P value) {
    var words = new WordWriter();
    write.accept(words, value);
    return words;
  }
}
