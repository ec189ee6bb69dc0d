// Package sonic adapts bytedance/sonic.
package sonic

import (
	"errors"
	"io"
	"reflect"

	"github.com/bytedance/sonic"

	"worker/harness"
	model "worker/model/jsonmodel"
)

// By default, sonic passes invalid UTF-8 through.
var json = sonic.Config{ValidateString: true}.Froze()

// Unmarshal copies its input once, and its strings point into that copy. UnmarshalString would
// point into the caller's text, unless CopyString is set.
var copying = sonic.Config{ValidateString: true, CopyString: true}.Froze()

var Adapter = harness.Codec[model.RootRecord]{
	SetUp: func() error {
		if sonic.APIKind != sonic.UseSonicJSON {
			return errors.New("sonic fell back to encoding/json")
		}
		return sonic.Pretouch(reflect.TypeFor[model.RootRecord]())
	},
	Encode: func(v *model.RootRecord) ([]byte, error) { return json.Marshal(v) },
	Decode: func(data []byte) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, json.Unmarshal(data, v)
	},
	EncodeText: func(v *model.RootRecord) (string, error) { return json.MarshalToString(v) },
	DecodeText: func(text string) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, copying.UnmarshalFromString(text, v)
	},
	EncodeStream: func(w io.Writer, v *model.RootRecord) error { return json.NewEncoder(w).Encode(v) },
	DecodeStream: func(r io.Reader) (*model.RootRecord, error) {
		v := new(model.RootRecord)
		return v, json.NewDecoder(r).Decode(v)
	},
}
