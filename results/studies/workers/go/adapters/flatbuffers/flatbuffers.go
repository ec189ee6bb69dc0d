// Package flatbuffers adapts FlatBuffers.
package flatbuffers

import (
	"bytes"

	flatbuffers "github.com/google/flatbuffers/go"

	"worker/convert/flattable"
	"worker/harness"
	"worker/model/plain"
)

var builder *flatbuffers.Builder

var Adapter = harness.Lazy[plain.RootRecord, flattable.Root]{
	Codec: harness.Codec[plain.RootRecord]{
		SetUp: func() error {
			builder = flatbuffers.NewBuilder(1024)
			return nil
		},
		// The builder is reused, so the caller gets a copy, as from the libraries that pool buffers.
		Encode: func(v *plain.RootRecord) ([]byte, error) {
			builder.Reset()
			builder.Finish(flattable.Build(builder, v))
			return bytes.Clone(builder.FinishedBytes()), nil
		},
		Decode: func(data []byte) (*plain.RootRecord, error) { return flattable.Read(open(data)), nil },
	},
	Open: open,
	Read: flattable.Read,
}

func open(data []byte) (root flattable.Root) {
	root.Init(data, flatbuffers.GetUOffsetT(data))
	return root
}
