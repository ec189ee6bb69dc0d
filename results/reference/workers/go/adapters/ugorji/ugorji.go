// Package ugorji adapts the MessagePack handle of ugorji/go/codec.
package ugorji

import (
	"io"

	"github.com/ugorji/go/codec"

	"worker/harness"
	model "worker/model/codecmodel"
)

var (
	Adapter = adapter(false)
	Array   = adapter(true)
)

func adapter(structToArray bool) harness.Codec[model.RootRecord] {
	var (
		encoder, streamEncoder *codec.Encoder
		decoder, streamDecoder *codec.Decoder
		output                 []byte
	)
	return harness.Codec[model.RootRecord]{
		SetUp: func() error {
			// WriteExt selects the current specification, with its binary and timestamp types.
			handle := &codec.MsgpackHandle{WriteExt: true}
			handle.StructToArray = structToArray
			handle.ReaderBufferSize, handle.WriterBufferSize = 4096, 4096
			encoder, streamEncoder = codec.NewEncoderBytes(&output, handle), codec.NewEncoder(nil, handle)
			decoder, streamDecoder = codec.NewDecoderBytes(nil, handle), codec.NewDecoder(nil, handle)
			return nil
		},
		Encode: func(v *model.RootRecord) ([]byte, error) {
			output = nil
			encoder.ResetBytes(&output)
			err := encoder.Encode(v)
			return output, err
		},
		Decode: func(data []byte) (*model.RootRecord, error) {
			v := new(model.RootRecord)
			decoder.ResetBytes(data)
			return v, decoder.Decode(v)
		},
		EncodeStream: func(w io.Writer, v *model.RootRecord) error {
			streamEncoder.Reset(w)
			return streamEncoder.Encode(v)
		},
		DecodeStream: func(r io.Reader) (*model.RootRecord, error) {
			v := new(model.RootRecord)
			streamDecoder.Reset(r)
			return v, streamDecoder.Decode(v)
		},
	}
}
