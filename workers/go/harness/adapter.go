// Package harness speaks the line protocol and times adapters. It uses no measured library.
package harness

import "io"

// An Adapter is a [Codec], a [Converted] or a [Lazy].
type Adapter interface {
	session(api string, values string) session
}

// A Codec adapts a library that works on the application's own type T, which must be a
// words.Value. Only Encode and Decode are required.
type Codec[T any] struct {
	SetUp        func() error
	Encode       func(*T) ([]byte, error)
	Decode       func([]byte) (*T, error)
	EncodeText   func(*T) (string, error)
	DecodeText   func(string) (*T, error)
	EncodeStream func(io.Writer, *T) error
	DecodeStream func(io.Reader) (*T, error)
}

// Converted adapts a library that works on a type T of its own, and not on the plain type P.
type Converted[P, T any] struct {
	Codec     Codec[T]
	FromPlain func(*P) *T
	ToPlain   func(*T) *P
}

// Lazy adapts a library that can open a buffer as a view V without reading it.
type Lazy[T, V any] struct {
	Codec Codec[T]
	Open  func([]byte) V
	Read  func(V) *T
}

func (c Codec[T]) session(api, values string) session { return c.plainSession(api, values) }

func (c Codec[T]) plainSession(api, values string) *typedSession[T, T] {
	same := func(v *T) *T { return v }
	return newSession(Converted[T, T]{c, same, same}, api, values)
}

func (c Converted[P, T]) session(api, values string) session { return newSession(c, api, values) }

func (l Lazy[T, V]) session(api, values string) session {
	s := l.Codec.plainSession(api, values)
	s.open = func(inputs [][]byte) operation {
		return pureLoop(l.Open, inputs, func(view V) field { return valuesField(l.Read(view)) })
	}
	return s
}
