// Package msgp adapts tinylib/msgp.
package msgp

import (
	"io"

	"github.com/tinylib/msgp/msgp"

	"worker/harness"
	"worker/model/msgparray"
	"worker/model/msgpmap"
)

var Adapter = harness.Codec[msgpmap.RootRecord]{
	Encode: func(v *msgpmap.RootRecord) ([]byte, error) { return v.MarshalMsg(nil) },
	Decode: func(data []byte) (*msgpmap.RootRecord, error) {
		v := new(msgpmap.RootRecord)
		_, err := v.UnmarshalMsg(data)
		return v, err
	},
	EncodeStream: func(w io.Writer, v *msgpmap.RootRecord) error { return msgp.Encode(w, v) },
	DecodeStream: func(r io.Reader) (*msgpmap.RootRecord, error) {
		v := new(msgpmap.RootRecord)
		return v, msgp.Decode(r, v)
	},
}

// Array uses types that were generated under the msgp:tuple directive.
var Array = harness.Codec[msgparray.RootRecord]{
	Encode: func(v *msgparray.RootRecord) ([]byte, error) { return v.MarshalMsg(nil) },
	Decode: func(data []byte) (*msgparray.RootRecord, error) {
		v := new(msgparray.RootRecord)
		_, err := v.UnmarshalMsg(data)
		return v, err
	},
	EncodeStream: func(w io.Writer, v *msgparray.RootRecord) error { return msgp.Encode(w, v) },
	DecodeStream: func(r io.Reader) (*msgparray.RootRecord, error) {
		v := new(msgparray.RootRecord)
		return v, msgp.Decode(r, v)
	},
}
