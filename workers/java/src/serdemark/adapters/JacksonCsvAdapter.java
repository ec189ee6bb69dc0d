package serdemark.adapters;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.util.List;
import serdemark.Adapter;

public final class JacksonCsvAdapter<T, R> implements Adapter<T> {
  /** The application's table T, and its rows R. */
  public interface Mapping<T, R> {
    Class<R> rowClass();

    List<R> rows(T table);

    T table(List<R> rows);
  }

  private final Mapping<T, R> mapping;
  private final ObjectWriter writer;
  private final ObjectReader reader;

  public JacksonCsvAdapter(Mapping<T, R> mapping) {
    this.mapping = mapping;
    // An empty string has quotes, and null has none.
    CsvMapper mapper = CsvMapper.builder()
        .addModule(new JavaTimeModule())
        .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
        .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
        .enable(CsvGenerator.Feature.ALWAYS_QUOTE_EMPTY_STRINGS)
        .enable(CsvParser.Feature.EMPTY_UNQUOTED_STRING_AS_NULL)
        .enable(CsvParser.Feature.FAIL_ON_MISSING_COLUMNS)
        .build();
    writer = mapper.writer(mapper.schemaFor(mapping.rowClass()).withHeader());
    reader = mapper.readerFor(mapping.rowClass()).with(CsvSchema.emptySchema().withHeader());
  }

  @Override
  public byte[] encode(T table) throws IOException {
    return writer.writeValueAsBytes(mapping.rows(table));
  }

  @Override
  public T decode(byte[] data) throws IOException {
    try (MappingIterator<R> rows = reader.readValues(data)) {
      return mapping.table(rows.readAll());
    }
  }
}
