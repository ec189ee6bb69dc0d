// Package hamba adapts hamba/avro.
package hamba

import (
	"io"
	"math"
	"os"

	"github.com/hamba/avro/v2"

	"worker/generated/avsc"
	"worker/harness"
	model "worker/model/avromodel"
)

var (
	api          avro.API
	schema       avro.Schema
	readerSchema avro.Schema
	encoder      *avro.Encoder
)

var Adapter = harness.Codec[model.RootRecord]{
	SetUp: func() (err error) {
		// Write each array as one block with no size header, as the other Avro libraries do.
		api = avro.Config{BlockLength: math.MaxInt32, DisableBlockSizeHeader: true, MaxByteSliceSize: -1}.Freeze()
		for name, record := range model.BranchRecords {
			api.Register(name, record)
		}
		if schema, err = avro.Parse(avsc.Schema); err != nil {
			return err
		}
		encoder = api.NewEncoder(schema, nil)
		readerSchema, err = resolveSchema(schema)
		return err
	},
	Encode: func(v *model.RootRecord) ([]byte, error) { return api.Marshal(schema, v) },
	Decode: func(data []byte) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, api.Unmarshal(readerSchema, data, v)
	},
	EncodeStream: func(w io.Writer, v *model.RootRecord) error {
		encoder.Reset(w)
		return encoder.Encode(v)
	},
	DecodeStream: func(r io.Reader) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, api.NewDecoder(readerSchema, r).Decode(v)
	},
}

// resolveSchema returns the schema to decode with, resolved against the writer's if one is set.
func resolveSchema(reader avro.Schema) (avro.Schema, error) {
	text, ok := os.LookupEnv("SERDEMARK_WRITER_SCHEMA")
	if !ok {
		return reader, nil
	}
	writer, err := avro.ParseWithCache(text, "", &avro.SchemaCache{})
	if err != nil {
		return nil, err
	}
	return avro.NewSchemaCompatibility().Resolve(reader, writer)
}
