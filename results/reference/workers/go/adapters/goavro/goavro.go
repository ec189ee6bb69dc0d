// Package goavro adapts linkedin/goavro.
package goavro

import (
	"bytes"
	"os"

	"github.com/linkedin/goavro/v2"

	"worker/convert/avrotree"
	"worker/generated/avsc"
	"worker/harness"
	"worker/model/plain"
)

var (
	writer, reader *goavro.Codec
	scratch        []byte
)

// Adapter includes the conversion between structs and goavro's untyped maps in both directions.
var Adapter = harness.Codec[plain.RootRecord]{
	SetUp: func() (err error) {
		if writer, err = goavro.NewCodec(avsc.Schema); err != nil {
			return err
		}
		// goavro does not resolve schemas, so decode with the writer's and convert fields by name.
		reader = writer
		if writerSchema, ok := os.LookupEnv("SERDEMARK_WRITER_SCHEMA"); ok {
			reader, err = goavro.NewCodec(writerSchema)
		}
		return err
	},
	// The buffer is reused, so the caller gets a copy.
	Encode: func(v *plain.RootRecord) (_ []byte, err error) {
		scratch, err = writer.BinaryFromNative(scratch[:0], avrotree.FromPlain(v))
		return bytes.Clone(scratch), err
	},
	Decode: func(data []byte) (*plain.RootRecord, error) {
		tree, _, err := reader.NativeFromBinary(data)
		if err != nil {
			return nil, err
		}
		return avrotree.ToPlain(tree), nil
	},
}
