package serdemark.adapters;

import java.util.List;
import org.msgpack.jackson.dataformat.MessagePackMapper;
import org.msgpack.jackson.dataformat.TimestampExtensionModule;

public final class JacksonMsgpackAdapter<T> extends JacksonAdapter<T> {
  public JacksonMsgpackAdapter(Class<T> type) {
    super(mapper(), type);
  }

  // Its guide's JsonArrayFormat would also treat the timestamp extension as an array, and fail to read it.
  public JacksonMsgpackAdapter(Class<T> type, List<Class<?>> asArrays) {
    super(withArrays(mapper(), asArrays), type);
  }

  private static MessagePackMapper mapper() {
    return MessagePackMapper.builder().addModule(TimestampExtensionModule.INSTANCE).build();
  }
}
