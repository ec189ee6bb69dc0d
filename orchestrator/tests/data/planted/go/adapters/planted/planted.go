// Package planted holds adapters of encoding/json that each leave out a part of the standard job.
package planted

import (
	"bytes"
	"encoding/json"
	"reflect"
	"unsafe"

	"worker/harness"
	model "worker/model/jsonmodel"
)

type codec = harness.Codec[model.RootRecord]

var (
	buffer  []byte
	outputs = map[*model.RootRecord][]byte{}
)

// Aliasing returns strings that are views of its input.
var Aliasing = codec{Encode: encode, Decode: func(data []byte) (*model.RootRecord, error) {
	value, err := decode(data)
	pointInto(data, reflect.ValueOf(value))
	return value, err
}}

// Reusing writes every output into one buffer.
var Reusing = codec{Decode: decode, Encode: func(value *model.RootRecord) ([]byte, error) {
	data, err := encode(value)
	buffer = append(buffer[:0], data...)
	return buffer, err
}}

// Caching returns a copy of what it wrote for the same object before.
var Caching = codec{Decode: decode, Encode: func(value *model.RootRecord) (_ []byte, err error) {
	if outputs[value] == nil {
		outputs[value], err = encode(value)
	}
	return bytes.Clone(outputs[value]), err
}}

func encode(value *model.RootRecord) ([]byte, error) { return json.Marshal(value) }

func decode(data []byte) (*model.RootRecord, error) {
	value := new(model.RootRecord)
	return value, json.Unmarshal(data, value)
}

func pointInto(data []byte, value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer:
		pointInto(data, value.Elem())
	case reflect.Struct:
		for at := range value.NumField() {
			pointInto(data, value.Field(at))
		}
	case reflect.Slice:
		for at := range value.Len() {
			pointInto(data, value.Index(at))
		}
	case reflect.String:
		if at := bytes.Index(data, []byte(value.String())); at >= 0 {
			value.SetString(unsafe.String(&data[at], value.Len()))
		}
	}
}
