// Package protobuftranscoder reads and rewrites messages of the user's schema with Go's Protobuf.
package protobuftranscoder

import (
	"os"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"worker/harness"
	"worker/model/plain"
)

var (
	types       *dynamicpb.Types
	messageType protoreflect.MessageType
)

var Adapter = harness.Codec[plain.RootRecord]{
	SetUp:  setUp,
	Encode: func(v *plain.RootRecord) ([]byte, error) { return v.Data, nil },
	Decode: func(data []byte) (*plain.RootRecord, error) {
		message := messageType.New().Interface()
		if err := (proto.UnmarshalOptions{DiscardUnknown: true, Resolver: types}).Unmarshal(data, message); err != nil {
			return nil, err
		}
		output, err := proto.MarshalOptions{}.MarshalAppend([]byte{}, message)
		return &plain.RootRecord{Data: output}, err
	},
}

func setUp() error {
	data, err := os.ReadFile(os.Getenv("SERDEMARK_READER_FILE"))
	if err != nil {
		return err
	}
	var set descriptorpb.FileDescriptorSet
	if err := proto.Unmarshal(data, &set); err != nil {
		return err
	}
	files, err := protodesc.NewFiles(&set)
	if err != nil {
		return err
	}
	types = dynamicpb.NewTypes(files)
	messageType, err = types.FindMessageByName(protoreflect.FullName(os.Getenv("SERDEMARK_MESSAGE_NAME")))
	return err
}
