package serdemark;

import java.util.Arrays;
import java.util.List;

/** One of a library's calls, with its inputs. */
final class Operation<I, R> {
  private final int count;
  private final Call<I, R> call;
  private final String key;
  private final Call<R, WordWriter> spell;
  private Call<Integer, I> renew;
  private Object[] inputs;
  private R last;

  Operation(List<I> inputs, Call<I, R> call, String key, Call<R, WordWriter> spell) {
    this.count = inputs.size();
    this.inputs = inputs.toArray();
    this.call = call;
    this.key = key;
    this.spell = spell;
  }

  /** Gives every call an input of its own, made from the value's index outside the timer. */
  Operation<I, R> renewing(Call<Integer, I> make) {
    renew = make;
    return this;
  }

  void prepare(int batch) throws Exception {
    if (renew != null) {
      inputs = new Object[batch];
      for (int index = 0; index < batch; index++) {
        inputs[index] = renew.apply(index % count);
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
    if (renew != null) {
      Arrays.fill(inputs, null); // Or the next collection would move them to the old heap.
    }
  }

  Reply last() throws Exception {
    return new Reply().add("index", count - 1).add(key, spell.apply(last));
  }

  /** The manifest forbids inlining this, so each result escapes and no work leaves the loop. */
  @SuppressWarnings("unchecked")
  private R invoke(Object input) throws Exception {
    return call.apply((I) input);
  }
}
