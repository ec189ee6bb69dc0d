package serdemark;

import java.util.Arrays;
import java.util.List;

/** One of a library's calls, with its inputs. */
final class Operation<I, R> {
  private final int count;
  private final Call<I, R> call;
  private final String key;
  private final Call<R, TokenWriter> format;
  private Call<Integer, I> inputFactory;
  private Object[] inputs;
  private R last;

  Operation(List<I> inputs, Call<I, R> call, String key, Call<R, TokenWriter> format) {
    this.count = inputs.size();
    this.inputs = inputs.toArray();
    this.call = call;
    this.key = key;
    this.format = format;
  }

  /** Gives every call a fresh input, built from the value's index outside the timed region. */
  Operation<I, R> withFreshInputs(Call<Integer, I> factory) {
    inputFactory = factory;
    return this;
  }

  void prepare(int batch) throws Exception {
    if (inputFactory != null) {
      inputs = new Object[batch];
      for (int index = 0; index < batch; index++) {
        inputs[index] = inputFactory.apply(index % count);
      }
    }
  }

  /** Returns the nanoseconds that a batch of calls took. */
  long time(int batch) throws Exception {
    Object[] values = inputs;
    int rounds = batch / values.length;
    R result = null;
    long start = System.nanoTime();
    for (int round = 0; round < rounds; round++) {
      for (Object value : values) {
        result = invoke(value);
      }
    }
    long elapsed = System.nanoTime() - start;
    finish(result);
    return elapsed;
  }

  /** Stores the nanoseconds that each call of a batch took, from the given index on. */
  void timeSingly(int batch, long[] times, int first) throws Exception {
    R result = null;
    for (int index = 0; index < batch; index++) {
      Object value = inputs[index % inputs.length];
      long start = System.nanoTime();
      result = invoke(value);
      times[first + index] = System.nanoTime() - start;
    }
    finish(result);
  }

  private void finish(R result) {
    last = result;
    if (inputFactory != null) {
      Arrays.fill(inputs, null); // Otherwise the next collection would promote them.
    }
  }

  Reply last() throws Exception {
    return new Reply().add("index", count - 1).add(key, format.apply(last));
  }

  /** The manifest forbids inlining this, so each result escapes and no work is hoisted out of the loop. */
  @SuppressWarnings("unchecked")
  private R invoke(Object input) throws Exception {
    return call.apply((I) input);
  }
}
