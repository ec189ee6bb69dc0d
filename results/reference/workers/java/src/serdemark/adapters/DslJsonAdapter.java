package serdemark.adapters;

import com.dslplatform.json.DslJson;
import com.dslplatform.json.JsonReader.DoublePrecision;
import com.dslplatform.json.JsonWriter;
import com.dslplatform.json.runtime.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import serdemark.Adapter;

public final class DslJsonAdapter<T> implements Adapter.Streaming<T> {
  // The basic setup finds the generated converters, and creates those for nested collections at run time.
  // With the default precision, it reads a double of many digits only approximately, and throws on some.
  private final DslJson<Object> json = new DslJson<>(Settings.basicSetup().doublePrecision(DoublePrecision.EXACT));
  private final Class<T> type;

  // Its guide recommends reusing the writer. Each result is a copy.
  private final JsonWriter writer = json.newWriter();

  public DslJsonAdapter(Class<T> type) {
    this.type = type;
  }

  @Override
  public byte[] encode(T value) throws IOException {
    writer.reset();
    json.serialize(writer, value);
    return writer.toByteArray();
  }

  @Override
  public T decode(byte[] data) throws IOException {
    return json.deserialize(type, data, data.length);
  }

  @Override
  public void write(T value, OutputStream stream) throws IOException {
    json.serialize(value, stream);
  }

  @Override
  public T read(InputStream stream) throws IOException {
    return json.deserialize(type, stream);
  }
}
