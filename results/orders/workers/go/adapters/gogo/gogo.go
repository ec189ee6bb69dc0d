// Package gogo adapts gogo/protobuf, with the code that protoc-gen-gogofaster generates.
package gogo

import (
	convert "worker/convert/gogoconvert"
	"worker/harness"
	"worker/model/plain"
)

var Adapter = harness.Converted[plain.RootRecord, convert.Message]{
	Codec: harness.Codec[convert.Message]{
		Encode: func(v *convert.Message) ([]byte, error) { return v.Marshal() },
		Decode: func(data []byte) (*convert.Message, error) {
			v := new(convert.Message)
			return v, v.Unmarshal(data)
		},
	},
	FromPlain: convert.FromPlain,
	ToPlain:   convert.ToPlain,
}
