package dataset.dsljson;

import com.dslplatform.json.JavaTimeConverter;
import com.dslplatform.json.JsonConverter;
import com.dslplatform.json.JsonReader;
import com.dslplatform.json.JsonWriter;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;

/**
 * Converts an Instant through DSL-JSON's OffsetDateTime converter, since it has none for Instant.
 */
@JsonConverter(target = Instant.class)
public final class InstantConverter {
  private InstantConverter() {}

  public static void write(JsonWriter writer, Instant time) {
    JavaTimeConverter.serializeNullable(time == null ? null : time.atOffset(ZoneOffset.UTC), writer);
  }

  public static Instant read(JsonReader<?> reader) throws IOException {
    return reader.wasNull() ? null : JavaTimeConverter.deserializeDateTime(reader).toInstant();
  }
}
