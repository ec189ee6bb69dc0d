package serdemark;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;

/** Tests abilities that no dataset can express, using a record with two fields of its own type. */
final class Fixtures {
  private Fixtures() {}

  static <T> Reply attempt(String name, Adapter<T> adapter, T value) throws Exception {
    List<Field> links = linksOf(value);
    switch (name) {
      case "shared-references" -> links.getLast().set(value, links.getFirst().get(value));
      case "cycles" -> {
        Object child = links.getLast().get(value);
        links.getFirst().set(child, child);
        links.getFirst().set(value, value);
      }
      case "untyped-reader" -> {
        return adapter instanceof Adapter.Untyped untyped ? compare(value, untyped.copyUntyped(value)) : new Reply();
      }
      default -> throw new UnsupportedOperationException("unknown fixture " + name);
    }
    return compare(value, adapter.decode(adapter.encode(value)));
  }

  private static Reply compare(Object before, Object after) throws IllegalAccessException {
    return new Reply().add("before", describe(before)).add("after", describe(after));
  }

  private static String describe(Object value) throws IllegalAccessException {
    if (value == null) {
      return "null";
    }
    String type = "a " + value.getClass().getSimpleName();
    List<Field> links = linksOf(value);
    if (links.size() != 2) {
      return type;
    }
    Object left = links.getFirst().get(value);
    Object right = links.getLast().get(value);
    if (left == null || right == null) {
      return type + " that lacks a link";
    }
    String contents = left == value ? "itself" : left == right ? "one object twice" : "two objects";
    return type + " that holds " + contents + (links.getFirst().get(right) == right ? ", and a cycle below it" : "");
  }

  private static List<Field> linksOf(Object value) {
    return Arrays.stream(value.getClass().getDeclaredFields())
        .filter(field -> field.getType() == value.getClass() && field.getName().matches("(left|right)_?"))
        .filter(Field::trySetAccessible)
        .toList();
  }
}
