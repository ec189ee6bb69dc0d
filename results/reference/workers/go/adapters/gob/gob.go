// Package gob adapts encoding/gob.
package gob

import (
	"bytes"
	"encoding/gob"
	"io"

	"worker/harness"
	model "worker/model/gobmodel"
)

var Adapter = harness.Codec[model.RootRecord]{
	Encode: func(v *model.RootRecord) ([]byte, error) {
		var output bytes.Buffer
		err := write(&output, v)
		return output.Bytes(), err
	},
	Decode:       func(data []byte) (*model.RootRecord, error) { return read(bytes.NewReader(data)) },
	EncodeStream: write,
	DecodeStream: read,
}

// write uses a new encoder, since an encoder sends each type's description only once.
func write(w io.Writer, v *model.RootRecord) error { return gob.NewEncoder(w).Encode(v) }

func read(r io.Reader) (*model.RootRecord, error) {
	v := new(model.RootRecord)
	return v, gob.NewDecoder(r).Decode(v)
}
