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
	var scratch bytes.Buffer
	return harness.Codec[T]{
		SetUp: func() error {
			encoder, decoder = msgpack.NewEncoder(io.Discard), msgpack.NewDecoder(bytes.NewReader(nil))
			return nil
		},
		// The buffer is reused, so the caller gets a copy. Marshal would grow a new one.
		Encode: func(v *T) ([]byte, error) {
			scratch.Reset()
			encoder.Reset(&scratch)
			err := encoder.Encode(v)
			return bytes.Clone(scratch.Bytes()), err
		},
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
