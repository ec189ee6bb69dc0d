package harness

import (
	"fmt"
	"strconv"
	"strings"
)

// A request is a flat JSON object whose strings hold no escapes.
type request map[string]string

func parseRequest(line string) request {
	parsed := request{}
	for {
		_, rest, ok := strings.Cut(line, `"`)
		if !ok {
			return parsed
		}
		key, rest, _ := strings.Cut(rest, `"`)
		rest = strings.TrimLeft(rest, ": \t")
		if quoted, ok := strings.CutPrefix(rest, `"`); ok {
			parsed[key], line, _ = strings.Cut(quoted, `"`)
		} else {
			rest, line, _ = strings.Cut(rest, ",")
			parsed[key] = strings.TrimRight(rest, "} \t\r\n")
		}
	}
}

func (r request) count(key string) int {
	n, err := strconv.Atoi(r[key])
	if err != nil {
		panic(err)
	}
	return n
}

// flag reports whether an optional key is present and set to 1.
func (r request) flag(key string) bool { return r[key] == "1" }

// A field is a key and its value, as JSON.
type field struct{ key, json string }

type reply []field

func (r reply) line() []byte {
	line := []byte{'{'}
	for i, f := range r {
		if i > 0 {
			line = append(line, ',')
		}
		line = append(append(line, `"`+f.key+`":`...), f.json...)
	}
	return append(line, "}\n"...)
}

func number[N int | int64 | uint32 | uint64 | float64](key string, n N) field {
	return field{key, strconv.FormatFloat(float64(n), 'f', -1, 64)}
}

func numbers(key string, ns []int64) field {
	items := make([]string, len(ns))
	for i, n := range ns {
		items[i] = strconv.FormatInt(n, 10)
	}
	return field{key, "[" + strings.Join(items, ",") + "]"}
}

func text(key, value string) field {
	var json strings.Builder
	json.Grow(len(value) + 2)
	json.WriteByte('"')
	for _, c := range value {
		if c < ' ' || c == '"' || c == '\\' {
			fmt.Fprintf(&json, `\u%04x`, c)
		} else {
			json.WriteRune(c)
		}
	}
	json.WriteByte('"')
	return field{key, json.String()}
}

func failure(cause any) reply {
	return reply{text("error", fmt.Sprintf("%T: %v", cause, cause))}
}
