package dataset.mapping;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Helpers for the generated conversions. Collections are copied into presized ones. */
final class Copies {
  private Copies() {}

  static <A, B> List<B> list(List<A> items, Function<A, B> convert) {
    var copy = new ArrayList<B>(items.size());
    for (A item : items) {
      copy.add(convert.apply(item));
    }
    return copy;
  }

  static <A, B> Map<String, B> map(Map<String, A> entries, Function<A, B> convert) {
    Map<String, B> copy = newMap(entries.size());
    entries.forEach((key, value) -> copy.put(key, convert.apply(value)));
    return copy;
  }

  /** Like HashMap.newHashMap, which a standalone project on Java 17 lacks. */
  static <V> Map<String, V> newMap(int size) {
    return new HashMap<>((int) Math.ceil(size / 0.75));
  }

  static byte[] bytes(ByteBuffer buffer) {
    byte[] copy = new byte[buffer.remaining()];
    buffer.get(buffer.position(), copy);
    return copy;
  }

  static long micros(Instant time) {
    return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
  }

  static Instant ofMicros(long count) {
    return Instant.ofEpochSecond(count / 1_000_000, count % 1_000_000 * 1000);
  }
}
