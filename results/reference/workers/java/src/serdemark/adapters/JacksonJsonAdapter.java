package serdemark.adapters;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import serdemark.Adapter;

public class JacksonJsonAdapter<T> extends JacksonAdapter<T> implements Adapter.Text<T> {
  public JacksonJsonAdapter(Class<T> type, Module... modules) {
    this(mapper(modules), type);
  }

  JacksonJsonAdapter(JsonMapper mapper, Class<T> type) {
    super(mapper, type);
  }

  // Times are ISO 8601 text, as in the other JSON libraries.
  private static JsonMapper mapper(Module... modules) {
    return JsonMapper.builder()
        .addModule(new JavaTimeModule())
        .addModules(modules)
        .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
        .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
        .build();
  }

  @Override
  public String encodeText(T value) throws IOException {
    return writer.writeValueAsString(value);
  }

  @Override
  public T decodeText(String text) throws IOException {
    return reader.readValue(text);
  }
}
