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

  Reply add(String key, TokenWriter tokens) {
    start(key).append('"').append(tokens.toString()).append('"');
    return this;
  }

  Reply add(String key, String text) {
    start(key).append('"');
    for (char character : text.toCharArray()) {
      if (character < ' ' || character == '"' || character == '\\') {
        json.append("\\u").append(HexFormat.of().toHexDigits(character));
      } else {
        json.append(character);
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
