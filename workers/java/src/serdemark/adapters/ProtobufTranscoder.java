package serdemark.adapters;

import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Parser;
import dataset.plain.Transcoded;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import serdemark.Adapter;

/** Reads and rewrites messages of the user's schema. */
public final class ProtobufTranscoder implements Adapter<Transcoded> {
  private Parser<DynamicMessage> parser;

  @Override
  public byte[] encode(Transcoded value) {
    return value.data;
  }

  @Override
  public Transcoded decode(byte[] data) throws IOException, DescriptorValidationException {
    if (parser == null) {
      parser = DiscardUnknownFieldsParser.wrap(DynamicMessage.getDefaultInstance(readerType()).getParserForType());
    }
    var result = new Transcoded();
    result.data = parser.parseFrom(data).toByteArray();
    return result;
  }

  private static Descriptor readerType() throws IOException, DescriptorValidationException {
    var files = new HashMap<String, FileDescriptor>();
    byte[] descriptors = Files.readAllBytes(Path.of(System.getenv("SERDEMARK_READER_FILE")));
    for (var file : FileDescriptorSet.parseFrom(descriptors).getFileList()) {
      var imports = file.getDependencyList().stream().map(files::get).toArray(FileDescriptor[]::new);
      files.put(file.getName(), FileDescriptor.buildFrom(file, imports));
    }
    return files.values().stream()
        .flatMap(file -> withNested(file.getMessageTypes()))
        .filter(type -> type.getFullName().equals(System.getenv("SERDEMARK_MESSAGE_NAME")))
        .findFirst()
        .orElseThrow();
  }

  private static Stream<Descriptor> withNested(List<Descriptor> types) {
    return types.stream().flatMap(type -> Stream.concat(Stream.of(type), withNested(type.getNestedTypes())));
  }
}
