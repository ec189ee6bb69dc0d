// Package vtprotobuf adapts the methods that planetscale/vtprotobuf adds to generated messages.
package vtprotobuf

import (
	convert "worker/convert/pbconvert"
	"worker/harness"
	"worker/model/plain"
)

var Adapter = harness.Converted[plain.RootRecord, convert.Message]{
	Codec: harness.Codec[convert.Message]{
		Encode: func(v *convert.Message) ([]byte, error) { return v.MarshalVT() },
		Decode: func(data []byte) (*convert.Message, error) {
			v := new(convert.Message)
			return v, v.UnmarshalVT(data)
		},
	},
	FromPlain: convert.FromPlain,
	ToPlain:   convert.ToPlain,
}
