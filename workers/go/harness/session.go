package harness

import (
	"bytes"
	"fmt"
	"slices"
	"unsafe"

	"worker/words"
)

// A session holds one library and its values.
type session interface {
	encode() (reply, error)
	decode(data string) (reply, error)
	operation(name string) (operation, error)
}

type typedSession[P, T any] struct {
	Converted[P, T]
	api     string
	ready   bool
	open    func(inputs [][]byte) operation
	plain   []*P
	objects []*T
	inputs  [][]byte
}

func newSession[P, T any](adapter Converted[P, T], api, values string) *typedSession[P, T] {
	s := &typedSession[P, T]{Converted: adapter, api: api}
	for reader := words.NewReader(values); reader.More(); {
		value := new(P)
		any(value).(words.Value).ReadWords(reader)
		s.plain = append(s.plain, value)
	}
	if api == "stream" {
		write, read := s.Codec.EncodeStream, s.Codec.DecodeStream
		s.Codec.Encode = func(v *T) ([]byte, error) {
			var stream bytes.Buffer
			err := write(&stream, v)
			return stream.Bytes(), err
		}
		s.Codec.Decode = func(data []byte) (*T, error) { return read(bytes.NewReader(data)) }
	}
	return s
}

func (s *typedSession[P, T]) setUp() error {
	if s.ready || s.Codec.SetUp == nil {
		return nil
	}
	s.ready = true
	return s.Codec.SetUp()
}

func (s *typedSession[P, T]) encodeOne(object *T) ([]byte, error) {
	if s.api != "text" {
		return s.Codec.Encode(object)
	}
	text, err := s.Codec.EncodeText(object)
	return unsafe.Slice(unsafe.StringData(text), len(text)), err
}

func (s *typedSession[P, T]) decodeOne(data []byte) (*T, error) {
	if s.api != "text" {
		return s.Codec.Decode(data)
	}
	return s.Codec.DecodeText(unsafe.String(unsafe.SliceData(data), len(data)))
}

// encode spells the outputs only after the last call, so that a reused buffer fails the proof.
func (s *typedSession[P, T]) encode() (reply, error) {
	s.objects = make([]*T, len(s.plain))
	outputs := make([][]byte, len(s.plain))
	first, start := int64(0), now()
	err := s.setUp()
	for i := 0; i < len(s.plain) && err == nil; i++ {
		s.objects[i] = s.FromPlain(s.plain[i])
		outputs[i], err = s.encodeOne(s.objects[i])
		if i == 0 {
			first = now() - start
		}
	}
	return reply{dataField(outputs...), number("first_ns", first)}, err
}

// decode wipes what the library read from, so that a result that aliases it fails the proof.
func (s *typedSession[P, T]) decode(data string) (reply, error) {
	s.inputs = nil
	var copies [][]byte
	for reader := words.NewReader(data); reader.More(); {
		input := reader.Bytes()
		s.inputs, copies = append(s.inputs, input), append(copies, slices.Clone(input))
	}
	results := make([]*P, len(copies))
	first, start := int64(0), now()
	if err := s.setUp(); err != nil {
		return nil, err
	}
	for i, input := range copies {
		object, err := s.decodeOne(input)
		if err != nil {
			return nil, err
		}
		results[i] = s.ToPlain(object)
		if i == 0 {
			first = now() - start
		}
		clear(input)
	}
	return reply{valuesField(results...), number("first_ns", first)}, nil
}

func (s *typedSession[P, T]) operation(name string) (operation, error) {
	spell := func(object *T) field { return valuesField(s.ToPlain(object)) }
	switch {
	case name == "serialize" && s.api == "text":
		return loop(s.Codec.EncodeText, s.objects, func(v string) field { return dataField([]byte(v)) }), nil
	case name == "serialize":
		return loop(s.Codec.Encode, s.objects, func(v []byte) field { return dataField(v) }), nil
	case name == "deserialize" && s.api == "text":
		texts := make([]string, len(s.inputs))
		for i, input := range s.inputs {
			texts[i] = string(input)
		}
		return loop(s.Codec.DecodeText, texts, spell), nil
	case name == "deserialize":
		return loop(s.Codec.Decode, s.inputs, spell), nil
	case name == "from_plain":
		return pureLoop(s.FromPlain, s.plain, spell), nil
	case name == "to_plain":
		return pureLoop(s.ToPlain, s.objects, func(v *P) field { return valuesField(v) }), nil
	case name == "open" && s.open != nil:
		return s.open(s.inputs), nil
	}
	return operation{}, fmt.Errorf("there is no operation %q", name)
}

func dataField(outputs ...[]byte) field {
	var writer words.Writer
	for _, output := range outputs {
		writer.Bytes(output)
	}
	return text("data", writer.String())
}

func valuesField[P any](values ...*P) field {
	var writer words.Writer
	for _, value := range values {
		any(value).(words.Value).WriteWords(&writer)
	}
	return text("values", writer.String())
}
