package serdemark;

import java.util.HashMap;
import java.util.Map;

/** A flat JSON object whose strings contain no escapes, read without a JSON library. */
final class Request {
  private final Map<String, String> values = new HashMap<>();

  Request(String line) {
    int open = line.indexOf('"');
    while (open >= 0) {
      int close = line.indexOf('"', open + 1);
      int start = line.indexOf(':', close) + 1;
      while (line.charAt(start) == ' ') {
        start++;
      }
      boolean quoted = line.charAt(start) == '"';
      int end = quoted ? line.indexOf('"', ++start) : endOfNumber(line, start);
      values.put(line.substring(open + 1, close), line.substring(start, end));
      open = line.indexOf('"', end + 1);
    }
  }

  String text(String key) {
    return values.get(key);
  }

  boolean has(String key) {
    return values.containsKey(key);
  }

  int number(String key) {
    return Integer.parseInt(values.get(key).strip());
  }

  boolean flag(String key) {
    return has(key) && number(key) == 1;
  }

  private static int endOfNumber(String line, int start) {
    int comma = line.indexOf(',', start);
    return comma < 0 ? line.indexOf('}', start) : comma;
  }
}
