// Package hamba adapts hamba/avro.
package hamba

import (
	"io"
	"math"

	"github.com/hamba/avro/v2"

	"worker/generated/avsc"
	"worker/harness"
	model "worker/model/avromodel"
)

var (
	api     avro.API
	schema  avro.Schema
	encoder *avro.Encoder
)

var Adapter = harness.Codec[model.RootRecord]{
	SetUp: func() (err error) {
		// One block for each array, with no size before it, as the other Avro libraries write.
		api = avro.Config{BlockLength: math.MaxInt32, DisableBlockSizeHeader: true, MaxByteSliceSize: -1}.Freeze()
		schema, err = avro.Parse(avsc.Schema)
		encoder = api.NewEncoder(schema, nil)
		return err
	},
	Encode: func(v *model.RootRecord) ([]byte, error) { return api.Marshal(schema, v) },
	Decode: func(data []byte) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, api.Unmarshal(schema, data, v)
	},
	EncodeStream: func(w io.Writer, v *model.RootRecord) error {
		encoder.Reset(w)
		return encoder.Encode(v)
	},
	DecodeStream: func(r io.Reader) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, api.NewDecoder(schema, r).Decode(v)
	},
}
