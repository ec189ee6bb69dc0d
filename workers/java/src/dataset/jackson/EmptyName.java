package dataset.jackson;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;

/** An annotation cannot give a field the empty name. This gives it to the one field that has no other. */
public final class EmptyName extends PropertyNamingStrategies.NamingBase {
  private static final long serialVersionUID = 1;

  @Override
  public String translate(String name) {
    return "";
  }
}
