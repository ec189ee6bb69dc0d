package serdemark.adapters;

import com.alibaba.fastjson2.JSON;
import java.io.InputStream;
import java.io.OutputStream;
import serdemark.Adapter;

public final class FastjsonAdapter<T> implements Adapter.Text<T>, Adapter.Streaming<T> {
  private final Class<T> type;

  public FastjsonAdapter(Class<T> type) {
    this.type = type;
  }

  @Override
  public byte[] encode(T value) {
    return JSON.toJSONBytes(value);
  }

  @Override
  public T decode(byte[] data) {
    return JSON.parseObject(data, type);
  }

  @Override
  public String encodeText(T value) {
    return JSON.toJSONString(value);
  }

  @Override
  public T decodeText(String text) {
    return JSON.parseObject(text, type);
  }

  @Override
  public void write(T value, OutputStream stream) {
    JSON.writeTo(stream, value);
  }

  @Override
  public T read(InputStream stream) {
    return JSON.parseObject(stream, type);
  }
}
