package dataset.jackson;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;

/**
 * Gives the empty name, which an annotation cannot express, to the one field that has no explicit
 * name.
 */
public final class EmptyName extends PropertyNamingStrategies.NamingBase {
  private static final long serialVersionUID = 1;

  @Override
  public String translate(String name) {
    return "";
  }
}
