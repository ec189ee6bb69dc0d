package bench;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

@State(Scope.Thread)
public class Calls {
  @Param({"person", "colorgroup"})
  public String dataset;

  private final Kryo kryo = new Kryo();
  private final Output output = new Output(4096, -1);
  private Class<?> type;
  private ObjectWriter writer;
  private ObjectReader reader;
  private Object[] values;
  private byte[][] json;
  private byte[][] packed;
  private int turn;

  @Setup
  public void setUp() throws IOException {
    type = dataset.equals("person") ? Person.class : ColorGroup.class;
    var mapper = JsonMapper.builder()
        .addModule(new JavaTimeModule())
        .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
        .build();
    writer = mapper.writerFor(type);
    reader = mapper.readerFor(type);
    List.of(type, Document.class, ArrayList.class, Instant.class).forEach(kryo::register);
    var lines = Files.readAllLines(Path.of(System.getenv("DATASETS"), dataset, "values.jsonl"));
    values = new Object[lines.size()];
    json = new byte[lines.size()][];
    packed = new byte[lines.size()][];
    for (int index = 0; index < values.length; index++) {
      values[index] = reader.readValue(lines.get(index));
      json[index] = writer.writeValueAsBytes(values[index]);
      packed[index] = kryoSerialize();
    }
  }

  @Benchmark
  public byte[] jacksonSerialize() throws IOException {
    return writer.writeValueAsBytes(values[next()]);
  }

  @Benchmark
  public Object jacksonDeserialize() throws IOException {
    return reader.readValue(json[next()]);
  }

  @Benchmark
  public byte[] kryoSerialize() {
    output.reset();
    kryo.writeObject(output, values[next()]);
    return output.toBytes();
  }

  @Benchmark
  public Object kryoDeserialize() {
    return kryo.readObject(new Input(packed[next()]), type);
  }

  /** Each dataset has a power of two of values. */
  private int next() {
    return turn++ & (values.length - 1);
  }

  public static final class Person {
    @JsonProperty("Age") public int age;
    @JsonProperty("Birthday") public Instant birthday;
    @JsonProperty("Name") public String name;
    @JsonProperty("Documents") public List<Document> documents;
  }

  public static final class Document {
    @JsonProperty("Id") public int id;
    @JsonProperty("Name") public String name;
    @JsonProperty("Content") public String content;
    @JsonProperty("ExpirationDate") public Instant expirationDate;
  }

  public static final class ColorGroup {
    public int id;
    public String name;
    public List<String> colors;
  }
}
