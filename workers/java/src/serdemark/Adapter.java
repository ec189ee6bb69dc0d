package serdemark;

import java.io.InputStream;
import java.io.OutputStream;

/** A library's {@code bytes} API. The adapter's constructor sets the library up. */
public interface Adapter<T> {
  byte[] encode(T value) throws Exception;

  T decode(byte[] data) throws Exception;

  /** The {@code text} API. */
  interface Text<T> extends Adapter<T> {
    String encodeText(T value) throws Exception;

    T decodeText(String text) throws Exception;
  }

  /** The {@code stream} API. Each call gets a new stream. */
  interface Streaming<T> extends Adapter<T> {
    void write(T value, OutputStream stream) throws Exception;

    T read(InputStream stream) throws Exception;
  }

  /** For a library that can open its input as a view V, without reading it. */
  interface Lazy<T, V> extends Adapter<T> {
    V open(byte[] data);

    T readAll(V view);
  }

  /** For a library that can write a value, and read it back without being told its class. */
  interface Untyped {
    Object copyUntyped(Object value) throws Exception;
  }

  /** For a library with its own classes: converts from and to the application's. */
  interface Converting<P, T> extends Adapter<T> {
    T fromPlain(P value);

    P toPlain(T value);

    /** Whether an object caches work between encodings, so that each timed call needs a new one. */
    default boolean remembersEncoding() {
      return false;
    }
  }
}
