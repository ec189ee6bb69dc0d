// Package easyjson adapts mailru/easyjson.
package easyjson

import (
	"github.com/mailru/easyjson"
	"github.com/mailru/easyjson/jwriter"

	"worker/harness"
	model "worker/model/jsonmodel"
)

var Adapter = harness.Codec[model.RootRecord]{
	Encode: func(v *model.RootRecord) ([]byte, error) {
		writer := jwriter.Writer{NoEscapeHTML: true}
		v.MarshalEasyJSON(&writer)
		return writer.BuildBytes()
	},
	Decode: func(data []byte) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, easyjson.Unmarshal(data, v)
	},
}
