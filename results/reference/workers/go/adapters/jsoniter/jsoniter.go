// Package jsoniter adapts json-iterator/go.
package jsoniter

import (
	"io"

	jsoniter "github.com/json-iterator/go"

	"worker/harness"
	model "worker/model/jsonmodel"
)

// ConfigDefault escapes HTML, and ConfigFastest would truncate floats to six digits.
var json = jsoniter.Config{EscapeHTML: false}.Froze()

var Adapter = harness.Codec[model.RootRecord]{
	Encode: func(v *model.RootRecord) ([]byte, error) { return json.Marshal(v) },
	Decode: func(data []byte) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, json.Unmarshal(data, v)
	},
	EncodeText: func(v *model.RootRecord) (string, error) { return json.MarshalToString(v) },
	DecodeText: func(text string) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, json.UnmarshalFromString(text, v)
	},
	EncodeStream: func(w io.Writer, v *model.RootRecord) error { return json.NewEncoder(w).Encode(v) },
	DecodeStream: func(r io.Reader) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, json.NewDecoder(r).Decode(v)
	},
}
