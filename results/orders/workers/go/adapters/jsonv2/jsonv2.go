// Package jsonv2 adapts go-json-experiment/json, which mirrors encoding/json/v2.
package jsonv2

import (
	"io"

	"github.com/go-json-experiment/json"

	"worker/harness"
	model "worker/model/jsonv2model"
)

var Adapter = harness.Codec[model.RootRecord]{
	Encode: func(v *model.RootRecord) ([]byte, error) { return json.Marshal(v) },
	Decode: func(data []byte) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, json.Unmarshal(data, v)
	},
	EncodeStream: func(w io.Writer, v *model.RootRecord) error { return json.MarshalWrite(w, v) },
	DecodeStream: func(r io.Reader) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, json.UnmarshalRead(r, v)
	},
}
