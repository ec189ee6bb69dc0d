package serdemark;

/** Measures the monotonic clock, in nanoseconds. */
final class Clock {
  private static final int ROUNDS = 100;
  private static final int READINGS = 500;

  private Clock() {}

  static long cost() {
    long best = Long.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      best = Math.min(best, timeReadings());
    }
    return Math.max(best / READINGS, 1);
  }

  static long resolution() {
    long best = Long.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      long step;
      do {
        step = System.nanoTime() - start;
      } while (step == 0);
      best = Math.min(best, step);
    }
    return best;
  }

  private static long timeReadings() {
    long start = System.nanoTime();
    long end = start;
    for (int reading = 0; reading < READINGS; reading++) {
      end = System.nanoTime();
    }
    return end - start;
  }
}
