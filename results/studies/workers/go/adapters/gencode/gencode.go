// Package gencode adapts the code that andyleap/gencode generates.
package gencode

import (
	convert "worker/convert/gencodeconvert"
	"worker/harness"
	"worker/model/plain"
)

var Adapter = harness.Converted[plain.RootRecord, convert.Message]{
	Codec: harness.Codec[convert.Message]{
		Encode: func(v *convert.Message) ([]byte, error) { return v.Marshal(nil) },
		Decode: func(data []byte) (*convert.Message, error) {
			v := new(convert.Message)
			_, err := v.Unmarshal(data)
			return v, err
		},
	},
	FromPlain: convert.FromPlain,
	ToPlain:   convert.ToPlain,
}
