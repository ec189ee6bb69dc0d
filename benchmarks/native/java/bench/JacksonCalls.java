package bench;

import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

@State(Scope.Thread)
public class JacksonCalls {
  @Param({"person", "colorgroup"})
  public String dataset;

  Object[] values;
  private ObjectWriter writer;
  private ObjectReader reader;
  private byte[][] inputs;
  private int cursor;

  @Setup
  public void setUp() throws IOException {
    var mapper = JsonMapper.builder()
        .addModule(new JavaTimeModule())
        .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
        .build();
    writer = mapper.writerFor(Model.ROOTS.get(dataset));
    reader = mapper.readerFor(Model.ROOTS.get(dataset));
    var lines = Files.readAllLines(Path.of(System.getenv("DATASETS"), dataset, "values.jsonl"));
    values = new Object[lines.size()];
    inputs = new byte[lines.size()][];
    for (int index = 0; index < values.length; index++) {
      values[index] = reader.readValue(lines.get(index));
      inputs[index] = writer.writeValueAsBytes(values[index]);
    }
  }

  @Benchmark
  public byte[] serialize() throws IOException {
    return writer.writeValueAsBytes(values[next()]);
  }

  @Benchmark
  public Object deserialize() throws IOException {
    return reader.readValue(inputs[next()]);
  }

  private int next() {
    return cursor++ & (values.length - 1);
  }
}
