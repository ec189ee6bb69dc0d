// Package tunable adapts the library in benchmarks/checkouts, for the person dataset.
package tunable

import (
	"encoding/json"

	library "example.invalid/tunable"

	"worker/harness"
	model "worker/model/jsonmodel"
)

// Adapter writes with the library, and reads with encoding/json.
var Adapter = harness.Codec[model.RootRecord]{
	Encode: func(v *model.RootRecord) ([]byte, error) { return library.Marshal(v, v.Documents) },
	Decode: func(data []byte) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, json.Unmarshal(data, v)
	},
}
