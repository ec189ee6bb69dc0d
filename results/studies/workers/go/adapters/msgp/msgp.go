// Package msgp adapts tinylib/msgp.
package msgp

import (
	"io"

	"github.com/tinylib/msgp/msgp"

	"worker/harness"
	model "worker/model/msgpmap"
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
