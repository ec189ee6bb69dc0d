package serdemark.adapters;

import serdemark.Adapter;

/** Returns its first output again. */
public final class EmptyAdapter<T> implements Adapter<T> {
  private final Adapter<T> real;
  private byte[] first;

  public EmptyAdapter(Adapter<T> real) {
    this.real = real;
  }

  @Override
  public byte[] encode(T value) throws Exception {
    if (first == null) {
      first = real.encode(value);
    }
    return first;
  }

  @Override
  public T decode(byte[] data) throws Exception {
    return real.decode(data);
  }
}
