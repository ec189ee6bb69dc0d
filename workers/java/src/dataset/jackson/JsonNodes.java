package dataset.jackson;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Converts between nodes and lists and maps. Using a mapper would warm up the benchmarked code.
 * Standalone projects include this class, so it keeps to Java 17, which has no patterns in a switch.
 */
public final class JsonNodes {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private JsonNodes() {}

  public static JsonNode of(Object value) {
    if (value instanceof Boolean flag) {
      return NODES.booleanNode(flag);
    } else if (value instanceof Long number) {
      return NODES.numberNode(number);
    } else if (value instanceof Double number) {
      return NODES.numberNode(number);
    } else if (value instanceof String text) {
      return NODES.textNode(text);
    } else if (value instanceof List<?> items) {
      return NODES.arrayNode().addAll(items.stream().map(JsonNodes::of).toList());
    } else if (value instanceof Map<?, ?> entries) {
      var node = NODES.objectNode();
      entries.forEach((key, item) -> node.set((String) key, of(item)));
      return node;
    }
    return NODES.nullNode();
  }

  public static Object unwrap(Object value) {
    if (!(value instanceof JsonNode node)) {
      return value;
    }
    return switch (node.getNodeType()) {
      case ARRAY -> node.valueStream().map(JsonNodes::unwrap).toList();
      case OBJECT -> {
        var entries = new HashMap<String, Object>();
        node.forEachEntry((key, item) -> entries.put(key, unwrap(item)));
        yield entries;
      }
      case BOOLEAN -> node.booleanValue();
      case NUMBER -> node.numberValue();
      case STRING, NULL -> node.textValue();
      default -> node;
    };
  }
}
