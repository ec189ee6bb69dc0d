// Package vmihailenco adapts vmihailenco/msgpack.
package vmihailenco

import (
	"bytes"
	"io"

	"github.com/vmihailenco/msgpack/v5"

	"worker/harness"
	"worker/model/msgpackarray"
	"worker/model/msgpackmap"
)

var (
	Adapter = codec[msgpackmap.RootRecord]()
	Array   = codec[msgpackarray.RootRecord]()
)

func codec[T any]() harness.Codec[T] {
	var encoder *msgpack.Encoder
	var decoder *msgpack.Decoder
	return harness.Codec[T]{
		SetUp: func() error {
			encoder, decoder = msgpack.NewEncoder(io.Discard), msgpack.NewDecoder(bytes.NewReader(nil))
			return nil
		},
		Encode: func(v *T) ([]byte, error) { return msgpack.Marshal(v) },
		Decode: func(data []byte) (*T, error) {
			v := new(T)
			return v, msgpack.Unmarshal(data, v)
		},
		EncodeStream: func(w io.Writer, v *T) error {
			encoder.Reset(w)
			return encoder.Encode(v)
		},
		DecodeStream: func(r io.Reader) (*T, error) {
			v := new(T)
			decoder.Reset(r)
			return v, decoder.Decode(v)
		},
	}
}
