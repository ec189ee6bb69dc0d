// Package protobuf adapts google.golang.org/protobuf.
package protobuf

import (
	"google.golang.org/protobuf/proto"

	convert "worker/convert/pbconvert"
	"worker/harness"
	"worker/model/plain"
)

var Adapter = harness.Converted[plain.RootRecord, convert.Message]{
	Codec: harness.Codec[convert.Message]{
		Encode: func(v *convert.Message) ([]byte, error) { return proto.Marshal(v) },
		Decode: func(data []byte) (*convert.Message, error) {
			v := new(convert.Message)
			return v, proto.Unmarshal(data, v)
		},
	},
	FromPlain: convert.FromPlain,
	ToPlain:   convert.ToPlain,
}
