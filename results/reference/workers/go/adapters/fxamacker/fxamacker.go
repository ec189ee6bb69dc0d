// Package fxamacker adapts fxamacker/cbor.
package fxamacker

import (
	"io"
	"math"

	"github.com/fxamacker/cbor/v2"

	"worker/harness"
	"worker/model/cborarray"
	"worker/model/cbormap"
)

var (
	Adapter = codec[cbormap.RootRecord]()
	Array   = codec[cborarray.RootRecord]()
)

func codec[T any]() harness.Codec[T] {
	var encoding cbor.EncMode
	var decoding cbor.DecMode
	return harness.Codec[T]{
		SetUp: func() (err error) {
			// The numeric forms of a time drop or round its fraction of a second.
			encoding, err = cbor.EncOptions{Time: cbor.TimeRFC3339Nano, TimeTag: cbor.EncTagRequired}.EncMode()
			if err != nil {
				return err
			}
			decoding, err = cbor.DecOptions{
				MaxArrayElements: math.MaxInt32,
				MaxMapPairs:      math.MaxInt32,
				MaxNestedLevels:  math.MaxUint16,
			}.DecMode()
			return err
		},
		Encode: func(v *T) ([]byte, error) { return encoding.Marshal(v) },
		Decode: func(data []byte) (*T, error) {
			v := new(T)
			return v, decoding.Unmarshal(data, v)
		},
		EncodeStream: func(w io.Writer, v *T) error { return encoding.NewEncoder(w).Encode(v) },
		DecodeStream: func(r io.Reader) (*T, error) {
			v := new(T)
			return v, decoding.NewDecoder(r).Decode(v)
		},
	}
}
