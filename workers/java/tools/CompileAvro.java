import java.io.File;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.compiler.specific.SpecificCompiler;
import org.apache.avro.generic.GenericData;

/** Runs Avro's compiler, which has no command line outside the large avro-tools. */
final class CompileAvro {
  private CompileAvro() {}

  public static void main(String[] args) throws IOException {
    var compiler = new SpecificCompiler(new Schema.Parser().parse(new File(args[0])));
    // The default, Utf8, would defer decoding each string until it is used.
    compiler.setStringType(GenericData.StringType.String);
    compiler.compileToDestination(null, new File(args[1]));
  }
}
