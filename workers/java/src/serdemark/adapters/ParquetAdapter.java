package serdemark.adapters;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import serdemark.Adapter;

/** Binds the application's classes with a WriteSupport and a RecordMaterializer, with no model between. */
public final class ParquetAdapter<T, R> implements Adapter<T> {
  /** The fields of the application's table T, and of its rows R. */
  public interface Mapping<T, R> {
    MessageType schema();

    List<R> rows(T table);

    T table(List<R> rows);

    R newRow();

    void write(R row, RecordConsumer consumer);

    /** Returns a converter for each column of the schema, which sets its field in the current row. */
    Converter[] converters(Supplier<R> row);
  }

  // By default, each writer and reader would parse Hadoop's XML files again.
  private final Configuration configuration = new Configuration(false);
  private final ParquetReadOptions readOptions = HadoopReadOptions.builder(configuration).build();
  private final Mapping<T, R> mapping;
  private final MessageType schema;
  private final CompressionCodecName compression;

  public ParquetAdapter(Mapping<T, R> mapping, String compression) {
    this.mapping = mapping;
    this.compression = CompressionCodecName.valueOf(compression);
    schema = mapping.schema();
  }

  @Override
  public byte[] encode(T table) throws IOException {
    var stream = new ByteArrayOutputStream();
    var builder = new WriterBuilder(new ParquetBuffers.Output(stream));
    try (ParquetWriter<R> writer = builder.withConf(configuration).withCompressionCodec(compression).build()) {
      for (R row : mapping.rows(table)) {
        writer.write(row);
      }
    }
    return stream.toByteArray();
  }

  @Override
  public T decode(byte[] data) throws IOException {
    try (var file = ParquetFileReader.open(new ParquetBuffers.Input(data), readOptions)) {
      MessageType stored = file.getFileMetaData().getSchema();
      var columns = new ColumnIOFactory().getColumnIO(requestedFrom(stored), stored);
      var rows = new ArrayList<R>(Math.toIntExact(file.getRecordCount()));
      for (var group = file.readNextRowGroup(); group != null; group = file.readNextRowGroup()) {
        var reader = columns.getRecordReader(group, new Materializer());
        for (long index = 0; index < group.getRowCount(); index++) {
          rows.add(reader.read());
        }
      }
      return mapping.table(rows);
    }
  }

  /** Returns this schema's columns as the file stores them. Only an optional one may be missing. */
  private MessageType requestedFrom(MessageType stored) {
    var fields = new ArrayList<Type>();
    for (Type field : schema.getFields()) {
      boolean isAbsent = field.isRepetition(Type.Repetition.OPTIONAL) && !stored.containsField(field.getName());
      fields.add(isAbsent ? field : stored.getType(field.getName()));
    }
    return new MessageType(schema.getName(), fields);
  }

  private final class WriterBuilder extends ParquetWriter.Builder<R, WriterBuilder> {
    WriterBuilder(OutputFile file) {
      super(file);
    }

    @Override
    protected WriterBuilder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // It is abstract.
    protected WriteSupport<R> getWriteSupport(Configuration unused) {
      return new RowWriter();
    }
  }

  private final class RowWriter extends WriteSupport<R> {
    private RecordConsumer consumer;

    @Override
    @SuppressWarnings("deprecation") // It is abstract.
    public WriteContext init(Configuration unused) {
      return new WriteContext(schema, Map.of());
    }

    @Override
    public void prepareForWrite(RecordConsumer recordConsumer) {
      consumer = recordConsumer;
    }

    @Override
    public void write(R row) {
      consumer.startMessage();
      mapping.write(row, consumer);
      consumer.endMessage();
    }
  }

  private final class Materializer extends RecordMaterializer<R> {
    private R row;
    private final Converter[] converters = mapping.converters(() -> row);
    private final GroupConverter root = new GroupConverter() {
      @Override
      public Converter getConverter(int column) {
        return converters[column];
      }

      @Override
      public void start() {
        row = mapping.newRow();
      }

      @Override
      public void end() {}
    };

    @Override
    public R getCurrentRecord() {
      return row;
    }

    @Override
    public GroupConverter getRootConverter() {
      return root;
    }
  }
}
