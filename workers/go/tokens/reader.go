// Package tokens reads and writes values in the line protocol's token format.
package tokens

import (
	"encoding/hex"
	"math"
	"strconv"
	"strings"
	"time"
)

// A Value is the root record of a model.
type Value interface {
	ReadTokens(*Reader)
	WriteTokens(*Writer)
}

// A Reader parses values from tokens. It panics on an invalid token, which only a broken driver can
// send.
type Reader struct{ rest string }

// NewReader starts at the first token of text.
func NewReader(text string) *Reader { return &Reader{text} }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r *Reader) next() (token string) {
	token, r.rest, _ = strings.Cut(r.rest, " ")
	return token
}

// More reports whether any tokens remain.
func (r *Reader) More() bool { return r.rest != "" }

// Null consumes the next token if it is null, and reports whether it was.
func (r *Reader) Null() bool {
	null := strings.HasPrefix(r.rest, "null")
	if null {
		r.next()
	}
	return null
}

// Any reads any JSON value, whose first token gives its type.
func (r *Reader) Any() any {
	switch r.next() {
	case "b":
		return r.Bool()
	case "i":
		return r.Int64()
	case "d":
		return r.Float64()
	case "s":
		return r.Text()
	case "a":
		items := make([]any, r.Count())
		for i := range items {
			items[i] = r.Any()
		}
		return items
	case "o":
		entries := map[string]any{}
		for range r.Count() {
			key := r.Text()
			entries[key] = r.Any()
		}
		return entries
	}
	return nil
}

func (r *Reader) Record()          { r.next() }
func (r *Reader) Count() int       { return int(r.Int32()) }
func (r *Reader) Bool() bool       { return r.next() == "1" }
func (r *Reader) Int32() int32     { return int32(r.Int64()) }
func (r *Reader) Uint32() uint32   { return uint32(r.Uint64()) }
func (r *Reader) Int64() int64     { return must(strconv.ParseInt(r.next(), 10, 64)) }
func (r *Reader) Uint64() uint64   { return must(strconv.ParseUint(r.next(), 10, 64)) }
func (r *Reader) Float32() float32 { return math.Float32frombits(uint32(r.bits())) }
func (r *Reader) Float64() float64 { return math.Float64frombits(r.bits()) }
func (r *Reader) Text() string     { return string(r.Bytes()) }
func (r *Reader) Bytes() []byte    { return must(hex.DecodeString(r.next()[1:])) }
func (r *Reader) Milli() time.Time { return time.UnixMilli(r.Int64()).UTC() }
func (r *Reader) Micro() time.Time { return time.UnixMicro(r.Int64()).UTC() }
func (r *Reader) bits() uint64     { return must(strconv.ParseUint(r.next(), 16, 64)) }
