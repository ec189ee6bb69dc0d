package dataset.jackson;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Converts between nodes and lists and maps. Using a mapper would warm up the benchmarked code. */
public final class JsonNodes {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private JsonNodes() {}

  public static JsonNode of(Object value) {
    return switch (value) {
      case Boolean flag -> NODES.booleanNode(flag);
      case Long number -> NODES.numberNode(number);
      case Double number -> NODES.numberNode(number);
      case String text -> NODES.textNode(text);
      case List<?> items -> NODES.arrayNode().addAll(items.stream().map(JsonNodes::of).toList());
      case Map<?, ?> entries -> {
        var node = NODES.objectNode();
        entries.forEach((key, item) -> node.set((String) key, of(item)));
        yield node;
      }
      case null, default -> NODES.nullNode();
    };
  }

  public static Object unwrap(Object value) {
    return switch (value) {
      case ArrayNode node -> node.valueStream().map(JsonNodes::unwrap).toList();
      case ObjectNode node -> {
        var entries = new HashMap<String, Object>();
        node.forEachEntry((key, item) -> entries.put(key, unwrap(item)));
        yield entries;
      }
      case JsonNode node when node.isBoolean() -> node.booleanValue();
      case JsonNode node when node.isNumber() -> node.numberValue();
      case JsonNode node when node.isTextual() || node.isNull() -> node.textValue();
      case null, default -> value;
    };
  }
}
