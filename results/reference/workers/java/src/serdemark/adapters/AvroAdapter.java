package serdemark.adapters;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecordBase;
import serdemark.Adapter;

public final class AvroAdapter<P, T extends SpecificRecordBase>
    implements Adapter.Streaming<T>, Adapter.Converting<P, T> {
  private final DatumWriter<T> writer;
  private final DatumReader<T> reader;
  private final Function<P, T> fromPlain;
  private final Function<T, P> toPlain;
  private final ByteArrayOutputStream scratch = new ByteArrayOutputStream();

  // Avro's factories reuse the buffer of the previous encoder or decoder.
  private BinaryEncoder encoder;
  private BinaryDecoder arrayDecoder;
  private BinaryDecoder streamDecoder;

  public AvroAdapter(T example, Function<P, T> fromPlain, Function<T, P> toPlain) {
    // Avro's guide recommends the coders that its compiler generates. Records that have none ignore this.
    var model = example.getSpecificData();
    model.setCustomCoders(true);
    writer = new SpecificDatumWriter<>(example.getSchema(), model);
    String writerJson = System.getenv("SERDEMARK_WRITER_SCHEMA");
    Schema writerSchema = writerJson == null ? example.getSchema() : inNamespaceOf(example.getSchema(), writerJson);
    reader = new SpecificDatumReader<>(writerSchema, example.getSchema(), model);
    this.fromPlain = fromPlain;
    this.toPlain = toPlain;
  }

  /** A field's aliases apply only to a record of the same full name. */
  private static Schema inNamespaceOf(Schema readerSchema, String record) {
    return new Schema.Parser().parse("{\"namespace\":\"" + readerSchema.getNamespace() + "\"," + record.substring(1));
  }

  @Override
  public byte[] encode(T value) throws IOException {
    scratch.reset();
    write(value, scratch);
    return scratch.toByteArray();
  }

  @Override
  public T decode(byte[] data) throws IOException {
    arrayDecoder = DecoderFactory.get().binaryDecoder(data, arrayDecoder);
    return reader.read(null, arrayDecoder);
  }

  @Override
  public void write(T value, OutputStream stream) throws IOException {
    encoder = EncoderFactory.get().binaryEncoder(stream, encoder);
    writer.write(value, encoder);
    encoder.flush();
  }

  @Override
  public T read(InputStream stream) throws IOException {
    streamDecoder = DecoderFactory.get().binaryDecoder(stream, streamDecoder);
    return reader.read(null, streamDecoder);
  }

  @Override
  public T fromPlain(P value) {
    return fromPlain.apply(value);
  }

  @Override
  public P toPlain(T value) {
    return toPlain.apply(value);
  }
}
