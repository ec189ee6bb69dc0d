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

// An encoder describes each type only once, so only a new one writes a message that stands alone.
func write(w io.Writer, v *model.RootRecord) error { return gob.NewEncoder(w).Encode(v) }

func read(r io.Reader) (*model.RootRecord, error) {
	v := new(model.RootRecord)
	return v, gob.NewDecoder(r).Decode(v)
}
