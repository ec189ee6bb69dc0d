// Package tunable is a JSON library that can be made slower by a known percentage.
package tunable

import "encoding/json"

const extraPercent = 0

// Marshal encodes a value, after encoding and discarding the first extraPercent of its items.
func Marshal[T any](value any, items []T) ([]byte, error) {
	if _, err := json.Marshal(items[:len(items)*extraPercent/100]); err != nil {
		return nil, err
	}
	return json.Marshal(value)
}
