package serdemark;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;

/** A flat JSON object, written without a JSON library. */
final class Reply {
  private final StringBuilder json = new StringBuilder("{");

  Reply add(String key, long number) {
    start(key).append(number);
    return this;
  }

  Reply add(String key, long[] numbers) {
    start(key).append(Arrays.toString(numbers));
    return this;
  }

  Reply add(String key, WordWriter words) {
    start(key).append('"').append(words.toString()).append('"');
    return this;
  }

  Reply add(String key, String text) {
    start(key).append('"');
    for (char letter : text.toCharArray()) {
      if (letter < ' ' || letter == '"' || letter == '\\') {
        json.append("\\u").append(HexFormat.of().toHexDigits(letter));
      } else {
        json.append(letter);
      }
    }
    json.append('"');
    return this;
  }

  /** Adds the key only if it is true. */
  Reply flag(String key, boolean isSet) {
    if (isSet) {
      start(key).append(true);
    }
    return this;
  }

  byte[] toLine() {
    return json.toString().concat("}\n").getBytes(StandardCharsets.UTF_8);
  }

  private StringBuilder start(String key) {
    return json.append(json.length() == 1 ? "\"" : ",\"").append(key).append("\":");
  }
}
