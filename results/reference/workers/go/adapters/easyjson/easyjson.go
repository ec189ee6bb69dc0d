// Package easyjson adapts mailru/easyjson.
package easyjson

import (
	"github.com/mailru/easyjson"

	"worker/harness"
	model "worker/model/jsonmodel"
)

var Adapter = harness.Codec[model.RootRecord]{
	Encode: func(v *model.RootRecord) ([]byte, error) { return easyjson.Marshal(v) },
	Decode: func(data []byte) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, easyjson.Unmarshal(data, v)
	},
}
