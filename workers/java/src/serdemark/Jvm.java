package serdemark;

import com.sun.management.ThreadMXBean;
import java.lang.management.CompilationMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;

/** Reads the JVM's counters, and triggers young collections. */
final class Jvm {
  /** Well under the eden that the manifest sets, since the protocol allocates between blocks too. */
  static final long HEADROOM = 48L << 20;

  private static final int FILLER_BYTES = 256 << 10;

  private final List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
  private final CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private volatile byte[] filler;

  long collections() {
    long count = 0;
    for (var collector : collectors) {
      count += collector.getCollectionCount();
    }
    return count;
  }

  long allocatedBytes() {
    return threads.getCurrentThreadAllocatedBytes();
  }

  long compileNanos() {
    return compiler.getTotalCompilationTime() * 1_000_000;
  }

  /**
   * Fills eden until it is collected. System.gc() would collect the whole heap, which is slower,
   * clears the weak references that caches use, and can unload compiled code.
   */
  void collectYoung() {
    long before = collections();
    while (collections() == before) {
      filler = new byte[FILLER_BYTES];
    }
    filler = null;
  }
}
