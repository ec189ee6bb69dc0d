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
	api     avro.API
	schema  avro.Schema
	reading avro.Schema
	encoder *avro.Encoder
)

var Adapter = harness.Codec[model.RootRecord]{
	SetUp: func() (err error) {
		// One block for each array, with no size before it, as the other Avro libraries write.
		api = avro.Config{BlockLength: math.MaxInt32, DisableBlockSizeHeader: true, MaxByteSliceSize: -1}.Freeze()
		for name, record := range model.BranchRecords {
			api.Register(name, record)
		}
		if schema, err = avro.Parse(avsc.Schema); err != nil {
			return err
		}
		encoder = api.NewEncoder(schema, nil)
		reading, err = resolved(schema)
		return err
	},
	Encode: func(v *model.RootRecord) ([]byte, error) { return api.Marshal(schema, v) },
	Decode: func(data []byte) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, api.Unmarshal(reading, data, v)
	},
	EncodeStream: func(w io.Writer, v *model.RootRecord) error {
		encoder.Reset(w)
		return encoder.Encode(v)
	},
	DecodeStream: func(r io.Reader) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, api.NewDecoder(reading, r).Decode(v)
	},
}

// resolved returns the schema to read by, which differs where the writer had another.
func resolved(own avro.Schema) (avro.Schema, error) {
	text, ok := os.LookupEnv("SERDEMARK_WRITER_SCHEMA")
	if !ok {
		return own, nil
	}
	other, err := avro.ParseWithCache(text, "", &avro.SchemaCache{})
	if err != nil {
		return nil, err
	}
	return avro.NewSchemaCompatibility().Resolve(own, other)
}
