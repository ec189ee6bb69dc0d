package dataset.gson;

import com.google.gson.Gson;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;

/** Leaves out one field when it is null. Gson's own setting holds for all fields and maps alike. */
public final class OmitNull implements TypeAdapterFactory {
  @Override
  public <T> TypeAdapter<T> create(Gson gson, TypeToken<T> type) {
    TypeAdapter<T> present = gson.getAdapter(type);
    return new TypeAdapter<>() {
      @Override
      public void write(JsonWriter writer, T value) throws IOException {
        if (value != null) {
          present.write(writer, value);
          return;
        }
        writer.setSerializeNulls(false);
        writer.nullValue();
        writer.setSerializeNulls(true);
      }

      @Override
      public T read(JsonReader reader) throws IOException {
        return present.read(reader);
      }
    };
  }
}
