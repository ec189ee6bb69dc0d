package serdemark;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Runs one operation on several threads at once. */
final class Threads {
  private record Work(long calls, long timedNanos, long untimedNanos) {}

  private final List<Operation<?, ?>> operations;
  private final ExecutorService pool;

  /** Takes an operation for each thread. */
  Threads(List<Operation<?, ?>> operations) {
    this.operations = operations;
    pool = Executors.newFixedThreadPool(operations.size(), Thread.ofPlatform().daemon().factory());
  }

  Reply run(int batch, int millis) throws Exception {
    long deadline = System.nanoTime() + millis * 1_000_000L;
    List<Callable<Work>> tasks =
        operations.stream().<Callable<Work>>map(operation -> () -> repeat(operation, batch, deadline)).toList();
    List<Future<Work>> futures = pool.invokeAll(tasks);
    long[] calls = new long[futures.size()];
    long[] nanos = new long[futures.size()];
    long untimedNanos = 0;
    for (int thread = 0; thread < calls.length; thread++) {
      Work work = futures.get(thread).get();
      calls[thread] = work.calls();
      nanos[thread] = work.timedNanos();
      untimedNanos += work.untimedNanos();
    }
    return new Reply().add("calls", calls).add("ns", nanos).add("untimed_ns", untimedNanos);
  }

  Reply last(int thread) throws Exception {
    return operations.get(thread).last();
  }

  private static Work repeat(Operation<?, ?> operation, int batch, long deadline) throws Exception {
    long start = System.nanoTime();
    long calls = 0;
    long timedNanos = 0;
    do {
      operation.prepare(batch);
      timedNanos += operation.time(batch);
      calls += batch;
    } while (System.nanoTime() < deadline);
    return new Work(calls, timedNanos, System.nanoTime() - start - timedNanos);
  }
}
