// Package json adapts encoding/json.
package json

import (
	"encoding/json"
	"io"

	"worker/harness"
	model "worker/model/jsonmodel"
)

var Adapter = harness.Codec[model.RootRecord]{
	Encode: func(v *model.RootRecord) ([]byte, error) { return json.Marshal(v) },
	Decode: func(data []byte) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, json.Unmarshal(data, v)
	},
	EncodeStream: func(w io.Writer, v *model.RootRecord) error { return json.NewEncoder(w).Encode(v) },
	DecodeStream: func(r io.Reader) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, json.NewDecoder(r).Decode(v)
	},
}
