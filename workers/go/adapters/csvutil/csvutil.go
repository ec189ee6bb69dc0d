// Package csvutil adapts csvutil, which binds structs to encoding/csv.
package csvutil

import (
	"github.com/jszwec/csvutil"

	"worker/harness"
	model "worker/model/csvmodel"
)

var Adapter = harness.Codec[model.RootRecord]{
	Encode: func(v *model.RootRecord) ([]byte, error) { return csvutil.Marshal(*model.RootRows(v)) },
	Decode: func(data []byte) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, csvutil.Unmarshal(data, model.RootRows(v))
	},
}
