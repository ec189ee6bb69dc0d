// Package msgptuple adapts tinylib/msgp, with types that were generated under its tuple directive.
package msgptuple

import (
	"io"

	"github.com/tinylib/msgp/msgp"

	"worker/harness"
	model "worker/model/msgparray"
)

var Adapter = harness.Codec[model.RootRecord]{
	Encode: func(v *model.RootRecord) ([]byte, error) { return v.MarshalMsg(nil) },
	Decode: func(data []byte) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		_, err := v.UnmarshalMsg(data)
		return v, err
	},
	EncodeStream: func(w io.Writer, v *model.RootRecord) error { return msgp.Encode(w, v) },
	DecodeStream: func(r io.Reader) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, msgp.Decode(r, v)
	},
}
