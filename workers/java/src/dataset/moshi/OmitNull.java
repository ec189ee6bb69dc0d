package dataset.moshi;

import com.squareup.moshi.JsonAdapter;
import com.squareup.moshi.JsonQualifier;
import com.squareup.moshi.JsonReader;
import com.squareup.moshi.JsonWriter;
import com.squareup.moshi.Moshi;
import com.squareup.moshi.Types;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Type;
import java.util.Set;

/** Omits a field when it is null. Moshi's own setting applies to all fields and maps. */
@JsonQualifier
@Retention(RetentionPolicy.RUNTIME)
public @interface OmitNull {
  final class Factory implements JsonAdapter.Factory {
    @Override
    public JsonAdapter<?> create(Type type, Set<? extends Annotation> annotations, Moshi moshi) {
      var others = Types.nextAnnotations(annotations, OmitNull.class);
      return others == null ? null : omitting(moshi.adapter(type, others));
    }

    private static <T> JsonAdapter<T> omitting(JsonAdapter<T> delegate) {
      return new JsonAdapter<>() {
        @Override
        public void toJson(JsonWriter writer, T value) throws IOException {
          if (value != null) {
            delegate.toJson(writer, value);
            return;
          }
          writer.setSerializeNulls(false);
          writer.nullValue();
          writer.setSerializeNulls(true);
        }

        @Override
        public T fromJson(JsonReader reader) throws IOException {
          return delegate.fromJson(reader);
        }
      };
    }
  }
}
