// Package goavro adapts linkedin/goavro.
package goavro

import (
	"github.com/linkedin/goavro/v2"

	"worker/convert/avrotree"
	"worker/generated/avsc"
	"worker/harness"
	"worker/model/plain"
)

var codec *goavro.Codec

// goavro works on untyped maps, so both directions include the copy between those and structs.
var Adapter = harness.Codec[plain.RootRecord]{
	SetUp: func() (err error) {
		codec, err = goavro.NewCodec(avsc.Schema)
		return err
	},
	Encode: func(v *plain.RootRecord) ([]byte, error) { return codec.BinaryFromNative(nil, avrotree.FromPlain(v)) },
	Decode: func(data []byte) (*plain.RootRecord, error) {
		tree, _, err := codec.NativeFromBinary(data)
		if err != nil {
			return nil, err
		}
		return avrotree.ToPlain(tree), nil
	},
}
