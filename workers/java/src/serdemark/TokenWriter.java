package serdemark;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Collection;
import java.util.Date;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Writes values as protocol tokens, without coercion. Generics are erased, so a library can put
 * anything in a collection; each method therefore checks its argument's class.
 */
public final class TokenWriter {
  private static final HexFormat HEX = HexFormat.of();

  private final StringBuilder text = new StringBuilder();

  public TokenWriter writeBool(Object value) {
    return write(value, Boolean.class, flag -> flag ? "1" : "0");
  }

  public TokenWriter writeInt32(Object value) {
    return write(value, Integer.class, Object::toString);
  }

  public TokenWriter writeUint32(Object value) {
    return writeInt64(value);
  }

  public TokenWriter writeInt64(Object value) {
    return write(value, Long.class, Object::toString);
  }

  public TokenWriter writeUint64(Object value) {
    return write(value, Long.class, Long::toUnsignedString);
  }

  public TokenWriter writeBigUint64(Object value) {
    return write(value, BigInteger.class, Object::toString);
  }

  public TokenWriter writeFloat32(Object value) {
    return write(value, Float.class, number -> HEX.toHexDigits(Float.floatToRawIntBits(number)));
  }

  public TokenWriter writeFloat64(Object value) {
    return write(value, Double.class, number -> HEX.toHexDigits(Double.doubleToRawLongBits(number)));
  }

  public TokenWriter writeBytes(Object value) {
    return write(value, byte[].class, bytes -> "x".concat(HEX.formatHex(bytes)));
  }

  public TokenWriter writeString(Object value) {
    return write(value, String.class, string -> "x".concat(hex(string)));
  }

  public TokenWriter writeMillis(Object value) {
    return write(value, Instant.class, time -> Long.toString(time.toEpochMilli()));
  }

  public TokenWriter writeMicros(Object value) {
    return write(
        value, Instant.class, time -> Long.toString(time.getEpochSecond() * 1_000_000 + time.getNano() / 1000));
  }

  public TokenWriter writeDate(Object value) {
    return write(value, Date.class, date -> Long.toString(date.getTime()));
  }

  public <E extends Enum<E>> TokenWriter writeEnum(Object value, Class<E> type) {
    return write(value, type, symbol -> Integer.toString(symbol.ordinal()));
  }

  public void writeArray(Object value, Consumer<Object> writeItem) {
    write(value, Collection.class, items -> Integer.toString(items.size()));
    if (value instanceof Collection<?> items) {
      items.forEach(writeItem);
    }
  }

  public void writeMap(Object value, Consumer<Object> writeValue) {
    write(value, Map.class, entries -> Integer.toString(entries.size()));
    if (value instanceof Map<?, ?> entries) {
      entries.forEach((key, item) -> {
        writeString(key);
        writeValue.accept(item);
      });
    }
  }

  /** Writes any JSON value, in whichever classes a library chose for its numbers. */
  public void writeAny(Object value) {
    switch (value) {
      case Boolean flag -> tag("b").writeBool(flag);
      case Integer _, Long _, BigInteger _ -> tag("i").write(value, Number.class, Object::toString);
      case Number number -> tag("d").writeFloat64(number.doubleValue());
      case Collection<?> items -> tag("a").writeArray(items, this::writeAny);
      case Map<?, ?> entries -> tag("o").writeMap(entries, this::writeAny);
      case null -> writeString(null);
      default -> tag("s").writeString(value);
    }
  }

  /** Starts a record, and returns whether its fields should follow. */
  public boolean startRecord(Object value, Class<?> type) {
    write(value, type, present -> "r");
    return type.isInstance(value);
  }

  @Override
  public String toString() {
    return text.toString();
  }

  private TokenWriter tag(String kind) {
    return write(kind, String.class, Function.identity());
  }

  private <T> TokenWriter write(Object value, Class<T> type, Function<T, String> format) {
    text.append(text.isEmpty() ? "" : " ");
    if (value == null) {
      text.append("null");
    } else if (type.isInstance(value)) {
      text.append(format.apply(type.cast(value)));
    } else {
      text.append('!').append(hex(value.getClass().getSimpleName() + " " + value));
    }
    return this;
  }

  private static String hex(String string) {
    return HEX.formatHex(string.getBytes(StandardCharsets.UTF_8));
  }
}
