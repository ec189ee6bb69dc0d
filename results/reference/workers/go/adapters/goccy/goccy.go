// Package goccy adapts goccy/go-json.
package goccy

import (
	"io"

	"github.com/goccy/go-json"

	"worker/harness"
	model "worker/model/jsonmodel"
)

var options = []json.EncodeOptionFunc{json.DisableHTMLEscape(), json.UnorderedMap()}

var Adapter = harness.Codec[model.RootRecord]{
	Encode: func(v *model.RootRecord) ([]byte, error) { return json.MarshalWithOption(v, options...) },
	Decode: func(data []byte) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, json.Unmarshal(data, v)
	},
	EncodeStream: func(w io.Writer, v *model.RootRecord) error {
		return json.NewEncoder(w).EncodeWithOption(v, options...)
	},
	DecodeStream: func(r io.Reader) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, json.NewDecoder(r).Decode(v)
	},
}
