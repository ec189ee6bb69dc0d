package bench;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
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

/**
 * Kryo's values come from files that {@link #main} writes in an earlier process. In a JVM where
 * Jackson has read the dataset, Kryo takes a quarter longer to write it.
 */
@State(Scope.Thread)
public class KryoCalls {
  @Param({"person", "colorgroup"})
  public String dataset;

  private final Kryo kryo = newKryo();
  private final Output output = new Output(4096, -1);
  private Class<?> type;
  private Object[] values;
  private byte[][] inputs;
  private int cursor;

  public static void main(String[] arguments) throws IOException {
    for (String name : Model.ROOTS.keySet()) {
      var json = new JacksonCalls();
      json.dataset = name;
      json.setUp();
      try (var file = new Output(Files.newOutputStream(pathOf(name)))) {
        newKryo().writeObject(file, json.values);
      }
    }
  }

  @Setup
  public void setUp() throws IOException {
    type = Model.ROOTS.get(dataset);
    values = kryo.readObject(new Input(Files.readAllBytes(pathOf(dataset))), Object[].class);
    inputs = new byte[values.length][];
    for (int index = 0; index < values.length; index++) {
      inputs[index] = serialize();
    }
  }

  @Benchmark
  public byte[] serialize() {
    output.reset();
    kryo.writeObject(output, values[next()]);
    return output.toBytes();
  }

  @Benchmark
  public Object deserialize() {
    return kryo.readObject(new Input(inputs[next()]), type);
  }

  private int next() {
    return cursor++ & (values.length - 1);
  }

  private static Path pathOf(String dataset) {
    return Path.of(dataset + ".kryo");
  }

  private static Kryo newKryo() {
    var kryo = new Kryo();
    List.of(Model.Person.class, Model.Document.class, Model.ColorGroup.class).forEach(kryo::register);
    List.of(ArrayList.class, Instant.class, Object[].class).forEach(kryo::register);
    return kryo;
  }
}
