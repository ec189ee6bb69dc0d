package serdemark.adapters;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.Schema;
import serdemark.Adapter;

public final class ArrowAdapter<T> implements Adapter.Lazy<T, List<VectorSchemaRoot>> {
  /** The copy between the application's table T and Arrow's vectors. */
  public interface Mapping<T> {
    Schema schema();

    void fill(VectorSchemaRoot batch, T table);

    T read(List<VectorSchemaRoot> batches);
  }

  private final BufferAllocator allocator = new RootAllocator();
  private final Mapping<T> mapping;
  private final Schema schema;
  private List<VectorSchemaRoot> opened = List.of();

  public ArrowAdapter(Mapping<T> mapping) {
    this.mapping = mapping;
    schema = mapping.schema();
  }

  @Override
  public byte[] encode(T table) throws IOException {
    var stream = new ByteArrayOutputStream();
    try (var batch = VectorSchemaRoot.create(schema, allocator);
        var writer = new ArrowStreamWriter(batch, null, stream)) {
      mapping.fill(batch, table);
      writer.start();
      writer.writeBatch();
      writer.end();
    }
    return stream.toByteArray();
  }

  @Override
  public T decode(byte[] data) {
    List<VectorSchemaRoot> batches = readBatches(data);
    try {
      return mapping.read(batches);
    } finally {
      batches.forEach(VectorSchemaRoot::close);
    }
  }

  /** No collector frees a vector's memory, so each call releases the result of the one before. */
  @Override
  public List<VectorSchemaRoot> open(byte[] data) {
    opened.forEach(VectorSchemaRoot::close);
    opened = readBatches(data);
    return opened;
  }

  @Override
  public T readAll(List<VectorSchemaRoot> batches) {
    return mapping.read(batches);
  }

  private List<VectorSchemaRoot> readBatches(byte[] data) {
    var batches = new ArrayList<VectorSchemaRoot>();
    try (var reader = new ArrowStreamReader(new ByteArrayInputStream(data), allocator)) {
      while (reader.loadNextBatch()) {
        // The reader reuses its vectors. A slice shares their buffers, and outlives the reader.
        batches.add(reader.getVectorSchemaRoot().slice(0));
      }
    } catch (IOException error) {
      batches.forEach(VectorSchemaRoot::close);
      throw new UncheckedIOException(error);
    }
    return batches;
  }
}
