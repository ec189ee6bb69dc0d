// Package xml adapts encoding/xml.
package xml

import (
	"encoding/xml"
	"io"

	"worker/harness"
	model "worker/model/xmlmodel"
)

var Adapter = harness.Codec[model.RootRecord]{
	Encode: func(v *model.RootRecord) ([]byte, error) { return xml.Marshal(v) },
	Decode: func(data []byte) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, xml.Unmarshal(data, v)
	},
	EncodeStream: func(w io.Writer, v *model.RootRecord) error { return xml.NewEncoder(w).Encode(v) },
	DecodeStream: func(r io.Reader) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, xml.NewDecoder(r).Decode(v)
	},
}
