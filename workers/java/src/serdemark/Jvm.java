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
   * Gives up the region that holds the JDK's archived objects. It is not pre-touched, and would
   * become eden once a mixed collection had emptied it. A full collection empties it now, and
   * shrinks the heap to its minimum, which is the pre-touched regions.
   */
  void releaseArchiveRegion() {
    System.gc();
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
