package serdemark.adapters;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.SeekableInputStream;

/** Parquet's files, in memory. The library has them only on disk and in Hadoop's file systems. */
final class ParquetBuffers {
  private ParquetBuffers() {}

  record Output(ByteArrayOutputStream stream) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSizeHint) {
      return new DelegatingPositionOutputStream(stream) {
        @Override
        public long getPos() {
          return stream.size();
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) {
      return create(blockSizeHint);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }

  record Input(byte[] data) implements InputFile {
    @Override
    public long getLength() {
      return data.length;
    }

    @Override
    public SeekableInputStream newStream() {
      var source = new ByteArrayInputStream(data);
      return new DelegatingSeekableInputStream(source) {
        @Override
        public long getPos() {
          return data.length - source.available();
        }

        @Override
        public void seek(long position) {
          source.reset();
          source.skip(position);
        }
      };
    }
  }
}
