package serdemark.adapters;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONWriter;
import com.alibaba.fastjson2.reader.ObjectReader;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Base64;
import serdemark.Adapter;

public final class FastjsonAdapter<T> implements Adapter.Text<T>, Adapter.Streaming<T> {
  // Bytes are Base64, as in the other JSON libraries. The default is an array of numbers.
  private static final JSONWriter.Feature[] WRITER_FEATURES = {JSONWriter.Feature.WriteByteArrayAsBase64};

  private final Class<T> type;

  public FastjsonAdapter(Class<T> type) {
    this.type = type;
    // Its own Base64StringAsByteArray throws when a later string holds an escape.
    ObjectReader<byte[]> base64 = (reader, fieldType, name, features) ->
        reader.nextIfNull() ? null : Base64.getDecoder().decode(reader.readString());
    JSON.register(byte[].class, base64);
  }

  @Override
  public byte[] encode(T value) {
    return JSON.toJSONBytes(value, WRITER_FEATURES);
  }

  @Override
  public T decode(byte[] data) {
    return JSON.parseObject(data, type);
  }

  @Override
  public String encodeText(T value) {
    return JSON.toJSONString(value, WRITER_FEATURES);
  }

  @Override
  public T decodeText(String text) {
    return JSON.parseObject(text, type);
  }

  @Override
  public void write(T value, OutputStream stream) {
    JSON.writeTo(stream, value, WRITER_FEATURES);
  }

  @Override
  public T read(InputStream stream) {
    return JSON.parseObject(stream, type);
  }
}
