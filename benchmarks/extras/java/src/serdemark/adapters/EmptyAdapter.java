package serdemark.adapters;

import serdemark.Adapter;

/** Returns its cached first output, to measure the harness's overhead. */
public final class EmptyAdapter<T> implements Adapter<T> {
  private final Adapter<T> delegate;
  private byte[] first;

  public EmptyAdapter(Adapter<T> delegate) {
    this.delegate = delegate;
  }

  @Override
  public byte[] encode(T value) throws Exception {
    if (first == null) {
      first = delegate.encode(value);
    }
    return first;
  }

  @Override
  public T decode(byte[] data) throws Exception {
    return delegate.decode(data);
  }
}
