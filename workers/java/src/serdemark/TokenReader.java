package serdemark;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Reads values from protocol tokens. Every string is a distinct object. */
public final class TokenReader {
  private final String text;
  private int position;

  TokenReader(String text) {
    this.text = text;
  }

  TokenReader fromStart() {
    return new TokenReader(text);
  }

  boolean atEnd() {
    return position >= text.length();
  }

  public String take() {
    int end = text.indexOf(' ', position);
    String token = text.substring(position, end < 0 ? text.length() : end);
    position += token.length() + 1;
    return token;
  }

  public boolean readBool() {
    return "1".equals(take());
  }

  public int readInt32() {
    return Integer.parseInt(take());
  }

  public long readUint32() {
    return readInt64();
  }

  public long readInt64() {
    return Long.parseLong(take());
  }

  public long readUint64() {
    return Long.parseUnsignedLong(take());
  }

  public BigInteger readBigUint64() {
    return new BigInteger(take());
  }

  public float readFloat32() {
    return Float.intBitsToFloat(HexFormat.fromHexDigits(take()));
  }

  public double readFloat64() {
    return Double.longBitsToDouble(HexFormat.fromHexDigitsToLong(take()));
  }

  public byte[] readBytes() {
    return HexFormat.of().parseHex(take().substring(1));
  }

  public String readString() {
    return new String(readBytes(), StandardCharsets.UTF_8);
  }

  public Instant readMillis() {
    return Instant.ofEpochMilli(readInt64());
  }

  public Instant readMicros() {
    return Instant.EPOCH.plus(readInt64(), ChronoUnit.MICROS);
  }

  public Date readDate() {
    return new Date(readInt64());
  }

  /** Reads any JSON value, whose first token gives its type. */
  public Object readAny() {
    return switch (take()) {
      case "b" -> readBool();
      case "i" -> readInt64();
      case "d" -> readFloat64();
      case "s" -> readString();
      case "a" -> readArray(this::readAny);
      case "o" -> readMap(this::readAny);
      default -> null;
    };
  }

  public <T> T readOptional(Supplier<T> readValue) {
    if (text.charAt(position) == 'n') {
      take();
      return null;
    }
    return readValue.get();
  }

  public <T> List<T> readArray(Supplier<T> readItem) {
    int count = readInt32();
    var items = new ArrayList<T>(count);
    while (items.size() < count) {
      items.add(readItem.get());
    }
    return items;
  }

  public <T> Map<String, T> readMap(Supplier<T> readValue) {
    var entries = new HashMap<String, T>();
    for (int remaining = readInt32(); remaining > 0; remaining--) {
      entries.put(readString(), readValue.get());
    }
    return entries;
  }
}
