// Package empty holds an adapter that does no work, to measure the harness's overhead.
package empty

import (
	"encoding/json"

	"worker/harness"
	model "worker/model/jsonmodel"
)

var first []byte

// Adapter returns its cached first output.
var Adapter = harness.Codec[model.RootRecord]{
	Encode: func(v *model.RootRecord) (_ []byte, err error) {
		if first == nil {
			first, err = json.Marshal(v)
		}
		return first, err
	},
	Decode: func(data []byte) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, json.Unmarshal(data, v)
	},
}
