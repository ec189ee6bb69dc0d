// Plain benchmarks of the calls that the Go worker measures on colorgroup, without its adapters.
package main

import (
	"encoding/json"
	"encoding/xml"
	"testing"

	"worker/model/jsonmodel"
	"worker/model/msgpmap"
	"worker/model/xmlmodel"
)

var (
	colors = []string{"Crimson", "Red", "Ruby", "Maroon"}
	output []byte
	result any
)

func both[T any](b *testing.B, v *T, encode func(*T) ([]byte, error), decode func([]byte, *T) error) {
	data, err := encode(v)
	if err != nil {
		b.Fatal(err)
	}
	b.Run("serialize", func(b *testing.B) {
		for b.Loop() {
			output, _ = encode(v)
		}
	})
	b.Run("deserialize", func(b *testing.B) {
		for b.Loop() {
			fresh := new(T)
			if err := decode(data, fresh); err != nil {
				b.Fatal(err)
			}
			result = fresh
		}
	})
}

func Benchmark_json(b *testing.B) {
	type group = jsonmodel.RootRecord
	both(b, &group{Id: 1, Name: "Reds", Colors: colors},
		func(v *group) ([]byte, error) { return json.Marshal(v) },
		func(data []byte, v *group) error { return json.Unmarshal(data, v) })
}

func Benchmark_xml(b *testing.B) {
	type group = xmlmodel.RootRecord
	both(b, &group{Id: 1, Name: "Reds", Colors: colors},
		func(v *group) ([]byte, error) { return xml.Marshal(v) },
		func(data []byte, v *group) error { return xml.Unmarshal(data, v) })
}

func Benchmark_msgp(b *testing.B) {
	type group = msgpmap.RootRecord
	both(b, &group{Id: 1, Name: "Reds", Colors: colors},
		func(v *group) ([]byte, error) { return v.MarshalMsg(nil) },
		func(data []byte, v *group) error { _, err := v.UnmarshalMsg(data); return err })
}
