package serdemark.adapters;

import com.google.flatbuffers.FlatBufferBuilder;
import java.nio.ByteBuffer;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;
import serdemark.Adapter;

public final class FlatBuffersAdapter<T, V> implements Adapter.Lazy<T, V> {
  // The builder is reused, so each result is a copy.
  private final FlatBufferBuilder builder = new FlatBufferBuilder();
  private final ToIntBiFunction<FlatBufferBuilder, T> build;
  private final Function<ByteBuffer, V> root;
  private final Function<V, T> read;

  public FlatBuffersAdapter(
      ToIntBiFunction<FlatBufferBuilder, T> build, Function<ByteBuffer, V> root, Function<V, T> read) {
    this.build = build;
    this.root = root;
    this.read = read;
  }

  @Override
  public byte[] encode(T value) {
    builder.clear();
    builder.finish(build.applyAsInt(builder, value));
    return builder.sizedByteArray();
  }

  @Override
  public T decode(byte[] data) {
    return readAll(open(data));
  }

  @Override
  public V open(byte[] data) {
    return root.apply(ByteBuffer.wrap(data));
  }

  @Override
  public T readAll(V view) {
    return read.apply(view);
  }
}
