// Package extra holds adapters for the person dataset whose cost is known beforehand.
package extra

import (
	"encoding/json"

	"worker/harness"
	model "worker/model/jsonmodel"
)

var first []byte

// More also encodes a tenth of the documents.
var More = harness.Codec[model.RootRecord]{
	Encode: func(v *model.RootRecord) ([]byte, error) {
		if _, err := json.Marshal(v.Documents[:len(v.Documents)/10]); err != nil {
			return nil, err
		}
		return json.Marshal(v)
	},
	Decode: decode,
}

// Empty returns its first output again.
var Empty = harness.Codec[model.RootRecord]{
	Encode: func(v *model.RootRecord) (_ []byte, err error) {
		if first == nil {
			first, err = json.Marshal(v)
		}
		return first, err
	},
	Decode: decode,
}

func decode(data []byte) (*model.RootRecord, error) {
	v := new(model.RootRecord)
	return v, json.Unmarshal(data, v)
}
