// Package ugorji adapts the MessagePack handle of ugorji/go/codec.
package ugorji

import (
	"bytes"
	"io"

	"github.com/ugorji/go/codec"

	"worker/harness"
	"worker/model/codecmodel"
	"worker/model/plain"
)

var (
	Adapter = adapter[codecmodel.RootRecord](false)
	Array   = adapter[plain.RootRecord](true)
)

func adapter[T any](structToArray bool) harness.Codec[T] {
	var (
		encoder, streamEncoder *codec.Encoder
		decoder, streamDecoder *codec.Decoder
		scratch                []byte
	)
	return harness.Codec[T]{
		SetUp: func() error {
			// WriteExt selects the current specification, with its binary and timestamp types.
			handle := &codec.MsgpackHandle{WriteExt: true}
			handle.StructToArray = structToArray
			handle.ReaderBufferSize, handle.WriterBufferSize = 4096, 4096
			encoder, streamEncoder = codec.NewEncoderBytes(&scratch, handle), codec.NewEncoder(nil, handle)
			decoder, streamDecoder = codec.NewDecoderBytes(nil, handle), codec.NewDecoder(nil, handle)
			return nil
		},
		// The buffer is reused, so the caller gets a copy.
		Encode: func(v *T) ([]byte, error) {
			encoder.ResetBytes(&scratch)
			err := encoder.Encode(v)
			return bytes.Clone(scratch), err
		},
		Decode: func(data []byte) (*T, error) {
			v := new(T)
			decoder.ResetBytes(data)
			return v, decoder.Decode(v)
		},
		EncodeStream: func(w io.Writer, v *T) error {
			streamEncoder.Reset(w)
			return streamEncoder.Encode(v)
		},
		DecodeStream: func(r io.Reader) (*T, error) {
			v := new(T)
			streamDecoder.Reset(r)
			return v, streamDecoder.Decode(v)
		},
	}
}
