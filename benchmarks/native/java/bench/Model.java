package bench;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The classes of the two datasets, each of whose value counts is a power of two. */
final class Model {
  static final Map<String, Class<?>> ROOTS =
      Map.of("person", Person.class, "colorgroup", ColorGroup.class);

  private Model() {}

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
