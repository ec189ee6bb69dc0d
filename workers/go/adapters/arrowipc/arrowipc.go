// Package arrowipc adapts the IPC stream of Apache Arrow.
package arrowipc

import (
	"bytes"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"worker/convert/arrowrecord"
	"worker/harness"
	"worker/model/plain"
)

var Adapter = harness.Lazy[plain.RootRecord, []arrow.RecordBatch]{
	Codec: harness.Codec[plain.RootRecord]{Encode: encode, Decode: decode},
	Open:  func(data []byte) []arrow.RecordBatch { return must(readBatches(data)) },
	Read:  func(batches []arrow.RecordBatch) *plain.RootRecord { return must(arrowrecord.Read(batches)) },
}

func encode(v *plain.RootRecord) ([]byte, error) {
	builder := array.NewRecordBuilder(memory.DefaultAllocator, arrowrecord.Schema)
	defer builder.Release()
	if err := arrowrecord.Append(builder, v); err != nil {
		return nil, err
	}
	batch := builder.NewRecordBatch()
	defer batch.Release()

	var output bytes.Buffer
	writer := ipc.NewWriter(&output, ipc.WithSchema(arrowrecord.Schema))
	if err := writer.Write(batch); err != nil {
		return nil, err
	}
	err := writer.Close()
	return output.Bytes(), err
}

func decode(data []byte) (*plain.RootRecord, error) {
	batches, err := readBatches(data)
	if err != nil {
		return nil, err
	}
	return arrowrecord.Read(batches)
}

// readBatches returns batches that need no Release, since the default allocator uses Go's heap.
func readBatches(data []byte) (batches []arrow.RecordBatch, err error) {
	reader, err := ipc.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	defer reader.Release()
	for reader.Next() {
		batch := reader.RecordBatch()
		batch.Retain()
		batches = append(batches, batch)
	}
	return batches, reader.Err()
}

// must is for data that decode has already read.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
