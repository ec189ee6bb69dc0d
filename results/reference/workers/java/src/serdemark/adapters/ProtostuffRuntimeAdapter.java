package serdemark.adapters;

import io.protostuff.Schema;
import io.protostuff.runtime.DefaultIdStrategy;
import io.protostuff.runtime.IdStrategy;
import io.protostuff.runtime.RuntimeSchema;

/** Derives the schema from the class, by reflection. */
public final class ProtostuffRuntimeAdapter<T> extends ProtostuffAdapter<T> {
  // By default an empty list comes back as null, and a null item is dropped.
  private static final int FLAGS =
      IdStrategy.DEFAULT_FLAGS | IdStrategy.COLLECTION_SCHEMA_ON_REPEATED_FIELDS | IdStrategy.PRESERVE_NULL_ELEMENTS;

  public ProtostuffRuntimeAdapter(Class<T> type) {
    super(schemaOf(type));
  }

  public static <T> Schema<T> schemaOf(Class<T> type) {
    return RuntimeSchema.getSchema(type, new DefaultIdStrategy(FLAGS));
  }
}
