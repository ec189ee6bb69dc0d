package tokens

import (
	"encoding/hex"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Writer formats values as tokens.
type Writer struct{ text strings.Builder }

// String returns the tokens written so far.
func (w *Writer) String() string { return w.text.String() }

func (w *Writer) add(token string) {
	if w.text.Len() > 0 {
		w.text.WriteByte(' ')
	}
	w.text.WriteString(token)
}

func (w *Writer) Null()             { w.add("null") }
func (w *Writer) Record()           { w.add("r") }
func (w *Writer) Count(n int)       { w.add(strconv.Itoa(n)) }
func (w *Writer) Int32(v int32)     { w.Int64(int64(v)) }
func (w *Writer) Uint32(v uint32)   { w.Uint64(uint64(v)) }
func (w *Writer) Int64(v int64)     { w.add(strconv.FormatInt(v, 10)) }
func (w *Writer) Uint64(v uint64)   { w.add(strconv.FormatUint(v, 10)) }
func (w *Writer) Float32(v float32) { w.bits(uint64(math.Float32bits(v)), 8) }
func (w *Writer) Float64(v float64) { w.bits(math.Float64bits(v), 16) }
func (w *Writer) Text(v string)     { w.Bytes([]byte(v)) }
func (w *Writer) Bytes(v []byte)    { w.add("x" + hex.EncodeToString(v)) }
func (w *Writer) Milli(v time.Time) { w.instant(v, time.UnixMilli(v.UnixMilli()), v.UnixMilli()) }
func (w *Writer) Micro(v time.Time) { w.instant(v, time.UnixMicro(v.UnixMicro()), v.UnixMicro()) }

func (w *Writer) Bool(v bool) {
	if v {
		w.add("1")
	} else {
		w.add("0")
	}
}

// Any writes any JSON value, in whichever types a library chose for its numbers and collections.
func (w *Writer) Any(value any) {
	switch v := reflect.ValueOf(value); {
	case value == nil:
		w.Null()
	case v.Kind() == reflect.Bool:
		w.add("b")
		w.Bool(v.Bool())
	case v.CanInt(), v.CanUint():
		w.add(fmt.Sprintf("i %d", value))
	case v.CanFloat():
		w.add("d")
		w.Float64(v.Float())
	case v.Kind() == reflect.String:
		w.add("s")
		w.Text(v.String())
	case v.Kind() == reflect.Map:
		w.add(fmt.Sprintf("o %d", v.Len()))
		for key, item := range v.Seq2() {
			w.entry(key, item)
		}
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct: // BSON's ordered map
		w.add(fmt.Sprintf("o %d", v.Len()))
		for _, pair := range v.Seq2() {
			w.entry(pair.Field(0), pair.Field(1))
		}
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Interface:
		w.add(fmt.Sprintf("a %d", v.Len()))
		for _, item := range v.Seq2() {
			w.Any(item.Interface())
		}
	default:
		w.Other(value)
	}
}

func (w *Writer) entry(key, item reflect.Value) {
	if text, ok := key.Interface().(string); ok {
		w.Text(text)
	} else {
		w.Other(key.Interface())
	}
	w.Any(item.Interface())
}

// Other describes a value whose type does not match the schema.
func (w *Writer) Other(value any) { w.unexpected(fmt.Sprintf("%T %v", value, value)) }

// Symbol writes an enum that is stored as its name.
func (w *Writer) Symbol(name string, symbols []string) {
	if index := slices.Index(symbols, name); index >= 0 {
		w.Count(index)
	} else {
		w.unexpected("the symbol " + strconv.Quote(name))
	}
}

func (w *Writer) bits(bits uint64, width int) {
	digits := strconv.FormatUint(bits, 16)
	w.add(strings.Repeat("0", width-len(digits)) + digits)
}

func (w *Writer) instant(value, truncated time.Time, count int64) {
	if value.Equal(truncated) {
		w.Int64(count)
	} else {
		w.unexpected(value.UTC().Format(time.RFC3339Nano))
	}
}

func (w *Writer) unexpected(description string) {
	w.add("!" + hex.EncodeToString([]byte(description)))
}
