package words

import (
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Writer spells values as words.
type Writer struct{ text strings.Builder }

// String returns the words so far.
func (w *Writer) String() string { return w.text.String() }

func (w *Writer) add(word string) {
	if w.text.Len() > 0 {
		w.text.WriteByte(' ')
	}
	w.text.WriteString(word)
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

// Symbol spells an enum that is held as its name.
func (w *Writer) Symbol(name string, symbols []string) {
	if index := slices.Index(symbols, name); index >= 0 {
		w.Count(index)
	} else {
		w.misfit("the symbol " + strconv.Quote(name))
	}
}

func (w *Writer) bits(bits uint64, width int) {
	digits := strconv.FormatUint(bits, 16)
	w.add(strings.Repeat("0", width-len(digits)) + digits)
}

func (w *Writer) instant(held, inWholeUnits time.Time, count int64) {
	if held.Equal(inWholeUnits) {
		w.Int64(count)
	} else {
		w.misfit(held.UTC().Format(time.RFC3339Nano))
	}
}

func (w *Writer) misfit(description string) {
	w.add("!" + hex.EncodeToString([]byte(description)))
}
