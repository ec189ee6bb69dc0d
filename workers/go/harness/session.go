// Package harness implements the line protocol and times adapters. It uses no benchmarked library.
package harness

import (
	"bytes"
	"fmt"
	"unsafe"

	"worker/tokens"
)

// An Adapter is a [Codec], a [Converted] or a [Lazy], whose plain type is a tokens.Value.
type Adapter interface {
	session(api string, values string) session
}

func (c Codec[T]) session(api, values string) session { return c.plainSession(api, values) }

func (c Codec[T]) plainSession(api, values string) *typedSession[T, T] {
	identity := func(v *T) *T { return v }
	return newSession(Converted[T, T]{c, identity, identity}, api, values)
}

func (c Converted[P, T]) session(api, values string) session { return newSession(c, api, values) }

func (l Lazy[T, V]) session(api, values string) session {
	s := l.Codec.plainSession(api, values)
	s.open = func(inputs [][]byte) operation {
		return pureLoop(l.Open, inputs, func(view V) field { return valuesField(l.Read(view)) })
	}
	return s
}

// A session holds one library and its values.
type session interface {
	encode(hold bool) (reply, error)
	decode(data string, overwrite bool) (reply, error)
	operation(name string) (operation, error)
	forGoroutine() session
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
	for reader := tokens.NewReader(values); reader.More(); {
		value := new(P)
		any(value).(tokens.Value).ReadTokens(reader)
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

// forGoroutine returns a copy with its own objects, since encoding may store their sizes in them.
func (s *typedSession[P, T]) forGoroutine() session {
	clone := *s
	clone.objects = make([]*T, len(s.plain))
	for i, value := range s.plain {
		clone.objects[i] = s.FromPlain(value)
	}
	return &clone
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

// encode encodes every value. Unless hold is set, it copies each output before the next call.
func (s *typedSession[P, T]) encode(hold bool) (reply, error) {
	s.objects = make([]*T, len(s.plain))
	outputs := make([][]byte, len(s.plain))
	firstNs, start := int64(0), now()
	err := s.setUp()
	for i := 0; i < len(s.plain) && err == nil; i++ {
		s.objects[i] = s.FromPlain(s.plain[i])
		outputs[i], err = s.encodeOne(s.objects[i])
		if i == 0 {
			firstNs = now() - start
		}
		if !hold {
			outputs[i] = bytes.Clone(outputs[i])
		}
	}
	answer := reply{dataField(outputs...), number("first_ns", firstNs)}
	if hold {
		answer = append(answer, field{"held", "true"})
	}
	return answer, err
}

// decode decodes copies of the inputs. With overwrite, it overwrites each copy before converting
// the result.
func (s *typedSession[P, T]) decode(data string, overwrite bool) (reply, error) {
	s.inputs = nil
	var copies [][]byte
	for reader := tokens.NewReader(data); reader.More(); {
		input := reader.Bytes()
		s.inputs, copies = append(s.inputs, input), append(copies, bytes.Clone(input))
	}
	results := make([]*P, len(copies))
	firstNs, start := int64(0), now()
	if err := s.setUp(); err != nil {
		return nil, err
	}
	for i, input := range copies {
		object, err := s.decodeOne(input)
		if err != nil {
			return nil, err
		}
		if overwrite {
			copy(input, bytes.Repeat([]byte{'#'}, len(input)))
		}
		results[i] = s.ToPlain(object)
		if i == 0 {
			firstNs = now() - start
		}
	}
	answer := reply{valuesField(results...), number("first_ns", firstNs)}
	if overwrite {
		answer = append(answer, field{"overwritten", "true"})
	}
	return answer, nil
}

// decoded returns the inputs for to_plain. Their memory layout may differ from that of FromPlain's
// results, which also share their strings with the plain values.
func (s *typedSession[P, T]) decoded() (objects []*T, err error) {
	objects = make([]*T, len(s.inputs))
	for i := 0; i < len(objects) && err == nil; i++ {
		objects[i], err = s.decodeOne(s.inputs[i])
	}
	return objects, err
}

func (s *typedSession[P, T]) encodePlain(value *P) ([]byte, error) {
	return s.Codec.Encode(s.FromPlain(value))
}

func (s *typedSession[P, T]) decodePlain(data []byte) (*P, error) {
	object, err := s.Codec.Decode(data)
	if err != nil {
		return nil, err
	}
	return s.ToPlain(object), nil
}

func (s *typedSession[P, T]) operation(name string) (operation, error) {
	format := func(object *T) field { return valuesField(s.ToPlain(object)) }
	formatPlain := func(value *P) field { return valuesField(value) }
	formatData := func(output []byte) field { return dataField(output) }
	switch {
	case name == "serialize" && s.api == "text":
		return loop(s.Codec.EncodeText, s.objects, func(v string) field { return dataField([]byte(v)) }), nil
	case name == "serialize":
		return loop(s.Codec.Encode, s.objects, formatData), nil
	case name == "deserialize" && s.api == "text":
		texts := make([]string, len(s.inputs))
		for i, input := range s.inputs {
			texts[i] = string(input)
		}
		return loop(s.Codec.DecodeText, texts, format), nil
	case name == "deserialize":
		return loop(s.Codec.Decode, s.inputs, format), nil
	case name == "from_plain":
		return pureLoop(s.FromPlain, s.plain, format), nil
	case name == "to_plain":
		decoded, err := s.decoded()
		return pureLoop(s.ToPlain, decoded, formatPlain), err
	case name == "serialize_plain":
		return loop(s.encodePlain, s.plain, formatData), nil
	case name == "deserialize_plain":
		return loop(s.decodePlain, s.inputs, formatPlain), nil
	case name == "open" && s.open != nil:
		return s.open(s.inputs), nil
	}
	return operation{}, fmt.Errorf("unknown operation %q", name)
}

func dataField(outputs ...[]byte) field {
	var writer tokens.Writer
	for _, output := range outputs {
		writer.Bytes(output)
	}
	return text("data", writer.String())
}

func valuesField[P any](values ...*P) field {
	var writer tokens.Writer
	for _, value := range values {
		any(value).(tokens.Value).WriteTokens(&writer)
	}
	return text("values", writer.String())
}
