// Package contended holds adapters of encoding/json whose behaviour under load is known.
package contended

import (
	"encoding/json"
	"runtime"
	"sync"
	"sync/atomic"

	"worker/harness"
	model "worker/model/jsonmodel"
)

type codec = harness.Codec[model.RootRecord]

var (
	lock     sync.Mutex
	position atomic.Int64
	buffer   [1 << 16]byte
	jobs     = make(chan struct{}, 64)
)

// Computing spends nearly all its time in a loop that shares nothing.
var Computing = codec{Encode: computeAndEncode, Decode: decode}

// Locking does the same under a global lock.
var Locking = codec{Decode: decode, Encode: func(value *model.RootRecord) ([]byte, error) {
	lock.Lock()
	defer lock.Unlock()
	return computeAndEncode(value)
}}

// Burning does the same, and has a background goroutine repeat the loop.
var Burning = codec{
	Decode: decode,
	SetUp: func() error {
		go func() {
			for range jobs {
				compute()
			}
		}()
		return nil
	},
	Encode: func(value *model.RootRecord) ([]byte, error) {
		jobs <- struct{}{}
		return computeAndEncode(value)
	},
}

// Racing copies its output through one buffer, which is correct only on one thread.
var Racing = codec{Decode: decode, Encode: func(value *model.RootRecord) ([]byte, error) {
	data, err := json.Marshal(value)
	position.Store(0)
	for _, character := range data {
		buffer[(position.Add(1)-1)%int64(len(buffer))] = character
	}
	return append([]byte(nil), buffer[:len(data)]...), err
}}

func compute() {
	state := uint64(1)
	for range 100_000 {
		state = state*state + 3
	}
	runtime.KeepAlive(state)
}

func computeAndEncode(value *model.RootRecord) ([]byte, error) {
	compute()
	return json.Marshal(value)
}

func decode(data []byte) (*model.RootRecord, error) {
	value := new(model.RootRecord)
	return value, json.Unmarshal(data, value)
}
