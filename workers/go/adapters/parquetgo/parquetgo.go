// Package parquetgo adapts parquet-go.
package parquetgo

import (
	"bytes"

	"github.com/parquet-go/parquet-go"

	"worker/harness"
	model "worker/model/parquetmodel"
)

var (
	Adapter = adapter()
	Zstd    = adapter(parquet.Compression(&parquet.Zstd))
)

func adapter(options ...parquet.WriterOption) harness.Codec[model.RootRecord] {
	var writer *parquet.GenericWriter[model.RootRow]
	return harness.Codec[model.RootRecord]{
		SetUp: func() error {
			writer = parquet.NewGenericWriter[model.RootRow](nil, options...)
			return nil
		},
		// The writer is reused, with its column buffers.
		Encode: func(v *model.RootRecord) ([]byte, error) {
			var output bytes.Buffer
			writer.Reset(&output)
			if _, err := writer.Write(*model.RootRows(v)); err != nil {
				return nil, err
			}
			err := writer.Close()
			return output.Bytes(), err
		},
		Decode: decode,
	}
}

func decode(data []byte) (v *model.RootRecord, err error) {
	v = new(model.RootRecord)
	*model.RootRows(v), err = parquet.Read[model.RootRow](bytes.NewReader(data), int64(len(data)))
	return v, err
}
