// Package bson adapts the BSON codec of MongoDB's driver.
package bson

import (
	"io"

	"go.mongodb.org/mongo-driver/v2/bson"

	"worker/harness"
	model "worker/model/bsonmodel"
)

var Adapter = harness.Codec[model.RootRecord]{
	Encode: func(v *model.RootRecord) ([]byte, error) { return bson.Marshal(v) },
	Decode: func(data []byte) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, bson.Unmarshal(data, v)
	},
	EncodeStream: func(w io.Writer, v *model.RootRecord) error {
		return bson.NewEncoder(bson.NewDocumentWriter(w)).Encode(v)
	},
	DecodeStream: func(r io.Reader) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, bson.NewDecoder(bson.NewDocumentReader(r)).Decode(v)
	},
}
