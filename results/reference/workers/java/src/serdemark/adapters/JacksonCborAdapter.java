package serdemark.adapters;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.util.List;

public final class JacksonCborAdapter<T> extends JacksonAdapter<T> {
  public JacksonCborAdapter(Class<T> type) {
    super(mapper(), type);
  }

  public JacksonCborAdapter(Class<T> type, List<Class<?>> asArrays) {
    super(withArrays(mapper(), asArrays), type);
  }

  // Times are milliseconds. The default, seconds with a fraction, goes through a BigDecimal.
  private static CBORMapper mapper() {
    return CBORMapper.builder()
        .addModule(new JavaTimeModule())
        .disable(SerializationFeature.WRITE_DATE_TIMESTAMPS_AS_NANOSECONDS)
        .disable(DeserializationFeature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS)
        .build();
  }
}
