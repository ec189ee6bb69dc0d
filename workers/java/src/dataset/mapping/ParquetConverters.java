package dataset.mapping;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;

/** Converters for the types that a Parquet file can store in more than one way. */
final class ParquetConverters {
  private ParquetConverters() {}

  /** Decodes each entry of a column's dictionary once, as parquet-avro does. */
  static final class OfString extends PrimitiveConverter {
    private final Consumer<String> target;
    private String[] entries;

    OfString(Consumer<String> target) {
      this.target = target;
    }

    @Override
    public void addBinary(Binary value) {
      target.accept(value.toStringUsingUTF8());
    }

    @Override
    public boolean hasDictionarySupport() {
      return true;
    }

    @Override
    public void setDictionary(Dictionary dictionary) {
      entries = new String[dictionary.getMaxId() + 1];
      Arrays.setAll(entries, id -> dictionary.decodeToBinary(id).toStringUsingUTF8());
    }

    @Override
    public void addValueFromDictionary(int id) {
      target.accept(entries[id]);
    }
  }

  static final class OfDecimal extends PrimitiveConverter {
    private final int scale;
    private final Consumer<BigDecimal> target;

    OfDecimal(int scale, Consumer<BigDecimal> target) {
      this.scale = scale;
      this.target = target;
    }

    @Override
    public void addInt(int unscaled) {
      addLong(unscaled);
    }

    @Override
    public void addLong(long unscaled) {
      target.accept(BigDecimal.valueOf(unscaled, scale));
    }

    @Override
    public void addBinary(Binary unscaled) {
      target.accept(new BigDecimal(new BigInteger(unscaled.getBytes()), scale));
    }
  }
}
