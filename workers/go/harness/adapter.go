package harness

import "io"

// A Codec adapts a library that works on the application's own type T. Only
// Encode and Decode are required.
type Codec[T any] struct {
	SetUp        func() error
	Encode       func(*T) ([]byte, error)
	Decode       func([]byte) (*T, error)
	EncodeText   func(*T) (string, error)
	DecodeText   func(string) (*T, error)
	EncodeStream func(io.Writer, *T) error
	DecodeStream func(io.Reader) (*T, error)
}

// Converted adapts a library that works on its own type T instead of the plain type P.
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
