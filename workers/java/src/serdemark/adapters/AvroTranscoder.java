package serdemark.adapters;

import dataset.plain.Transcoded;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import serdemark.Adapter;

/** Reads and rewrites messages of the user's schema. */
public final class AvroTranscoder implements Adapter<Transcoded> {
  private GenericDatumReader<Object> reader;

  @Override
  public byte[] encode(Transcoded value) {
    return value.data;
  }

  @Override
  public Transcoded decode(byte[] data) throws IOException {
    if (reader == null) {
      reader = new GenericDatumReader<>(schemaIn("SERDEMARK_WRITER_FILE"), schemaIn("SERDEMARK_READER_FILE"));
    }
    Object value = reader.read(null, DecoderFactory.get().binaryDecoder(data, null));
    var output = new ByteArrayOutputStream();
    new GenericDatumWriter<>(reader.getExpected()).write(value, EncoderFactory.get().directBinaryEncoder(output, null));
    var result = new Transcoded();
    result.data = output.toByteArray();
    return result;
  }

  private static Schema schemaIn(String variable) throws IOException {
    return new Schema.Parser().parse(new File(System.getenv(variable)));
  }
}
