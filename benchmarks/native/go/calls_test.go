package native

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/tinylib/msgp/msgp"
)

type message[T any] interface {
	*T
	msgp.Marshaler
	msgp.Unmarshaler
}

func BenchmarkPerson(b *testing.B)     { calls[Person](b, "person") }
func BenchmarkColorGroup(b *testing.B) { calls[ColorGroup](b, "colorgroup") }

func calls[T any, P message[T]](b *testing.B, dataset string) {
	text, err := os.ReadFile(filepath.Join(os.Getenv("DATASETS"), dataset, "values.jsonl"))
	check(b, err)
	var values []P
	var texts, packed [][]byte
	for line := range bytes.Lines(text) {
		value := P(new(T))
		check(b, json.Unmarshal(line, value))
		data, err := value.MarshalMsg(nil)
		check(b, err)
		values, texts, packed = append(values, value), append(texts, line), append(packed, data)
	}
	mask := len(values) - 1 // Each dataset's value count is a power of two.

	b.Run("JSONSerialize", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			_, err := json.Marshal(values[i&mask])
			check(b, err)
		}
	})
	b.Run("JSONDeserialize", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			check(b, json.Unmarshal(texts[i&mask], new(T)))
		}
	})
	b.Run("MsgpSerialize", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			_, err := values[i&mask].MarshalMsg(nil)
			check(b, err)
		}
	})
	b.Run("MsgpDeserialize", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			_, err := P(new(T)).UnmarshalMsg(packed[i&mask])
			check(b, err)
		}
	})
}

func check(b *testing.B, err error) {
	if err != nil {
		b.Fatal(err)
	}
}
