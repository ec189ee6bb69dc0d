package serdemark.adapters;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.dataformat.smile.databind.SmileMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;

public final class JacksonSmileAdapter<T> extends JacksonAdapter<T> {
  public JacksonSmileAdapter(Class<T> type) {
    super(mapper(), type);
  }

  // Times are milliseconds. The default, seconds with a fraction, goes through a BigDecimal.
  private static SmileMapper mapper() {
    return SmileMapper.builder()
        .addModule(new JavaTimeModule())
        .disable(SerializationFeature.WRITE_DATE_TIMESTAMPS_AS_NANOSECONDS)
        .disable(DeserializationFeature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS)
        .build();
  }
}
