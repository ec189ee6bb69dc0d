// Package thrift adapts Apache Thrift.
package thrift

import (
	"context"
	"io"

	"github.com/apache/thrift/lib/go/thrift"

	convert "worker/convert/thriftconvert"
	"worker/harness"
	"worker/model/plain"
)

var (
	Binary  = adapter(thrift.NewTBinaryProtocolFactoryConf(&thrift.TConfiguration{}))
	Compact = adapter(thrift.NewTCompactProtocolFactoryConf(&thrift.TConfiguration{}))
)

func adapter(factory thrift.TProtocolFactory) harness.Converted[plain.RootRecord, convert.Message] {
	ctx := context.Background()
	var serializer *thrift.TSerializer
	var deserializer *thrift.TDeserializer
	codec := harness.Codec[convert.Message]{
		SetUp: func() error {
			output, input := thrift.NewTMemoryBufferLen(1024), thrift.NewTMemoryBufferLen(1024)
			serializer = &thrift.TSerializer{Transport: output, Protocol: factory.GetProtocol(output)}
			deserializer = &thrift.TDeserializer{Transport: input, Protocol: factory.GetProtocol(input)}
			return nil
		},
		Encode: func(v *convert.Message) ([]byte, error) { return serializer.Write(ctx, v) },
		Decode: func(data []byte) (*convert.Message, error) {
			v := new(convert.Message)
			return v, deserializer.Read(ctx, v, data)
		},
		EncodeStream: func(w io.Writer, v *convert.Message) error {
			protocol := factory.GetProtocol(thrift.NewStreamTransportW(w))
			if err := v.Write(ctx, protocol); err != nil {
				return err
			}
			return protocol.Flush(ctx)
		},
		DecodeStream: func(r io.Reader) (*convert.Message, error) {
			v := new(convert.Message)
			return v, v.Read(ctx, factory.GetProtocol(thrift.NewStreamTransportR(r)))
		},
	}
	return harness.Converted[plain.RootRecord, convert.Message]{
		Codec:     codec,
		FromPlain: convert.FromPlain,
		ToPlain:   convert.ToPlain,
	}
}
