package serdemark.adapters;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Function;
import serdemark.Adapter;

public final class ProtobufAdapter<P, T extends MessageLite> implements Adapter.Streaming<T>, Adapter.Converting<P, T> {
  private final Parser<T> parser;
  private final Function<P, T> fromPlain;
  private final Function<T, P> toPlain;

  public ProtobufAdapter(Parser<T> parser, Function<P, T> fromPlain, Function<T, P> toPlain) {
    this.parser = parser;
    this.fromPlain = fromPlain;
    this.toPlain = toPlain;
  }

  @Override
  public byte[] encode(T value) {
    return value.toByteArray();
  }

  @Override
  public T decode(byte[] data) throws IOException {
    return parser.parseFrom(data);
  }

  @Override
  public void write(T value, OutputStream stream) throws IOException {
    value.writeTo(stream);
  }

  @Override
  public T read(InputStream stream) throws IOException {
    return parser.parseFrom(stream);
  }

  // A message caches its size, which takes a pass over every field to compute.
  @Override
  public boolean remembersEncoding() {
    return true;
  }

  @Override
  public T fromPlain(P value) {
    return fromPlain.apply(value);
  }

  @Override
  public P toPlain(T value) {
    return toPlain.apply(value);
  }
}
