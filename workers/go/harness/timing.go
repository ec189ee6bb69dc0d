package harness

import (
	"math"
	"runtime"
	"time"
)

var origin = time.Now()

// now reads only the monotonic clock, whereas time.Now also reads the wall clock.
func now() int64 { return int64(time.Since(origin)) }

// measureClock returns the cost of one reading and the smallest step between two.
func measureClock() (cost float64, resolution int64) {
	const readings = 500
	cost, resolution = math.Inf(1), math.MaxInt64
	for round := 0; round < 10 || resolution == math.MaxInt64; round++ {
		start := now()
		previous := start
		for range readings {
			current := now()
			if current > previous {
				resolution = min(resolution, current-previous)
			}
			previous = current
		}
		cost = min(cost, float64(previous-start)/readings)
	}
	return cost, resolution
}

// An operation calls an adapter on each of its inputs in turn. The call goes through a function
// value, so the compiler can neither drop the result nor keep it on the stack.
type operation struct {
	inputs int
	run    func(rounds int) error
	runOne func(index int) error
	last   func() field
}

func loop[I, O any](call func(I) (O, error), inputs []I, format func(O) field) operation {
	var last O
	run := func(rounds int) (err error) {
		var result O
		// One flat loop: Go keeps no register across a call, and reloads each level's state.
		for remaining, next := rounds*len(inputs), 0; remaining > 0; remaining-- {
			if result, err = call(inputs[next]); err != nil {
				return err
			}
			if next++; next == len(inputs) {
				next = 0
			}
		}
		last = result
		return nil
	}
	runOne := func(index int) (err error) {
		last, err = call(inputs[index])
		return err
	}
	return operation{len(inputs), run, runOne, func() field { return format(last) }}
}

// pureLoop is loop for a call that cannot fail. Wrapping it would add a call per iteration.
func pureLoop[I, O any](call func(I) O, inputs []I, format func(O) field) operation {
	var last O
	run := func(rounds int) error {
		var result O
		for range rounds {
			for _, input := range inputs {
				result = call(input)
			}
		}
		last = result
		return nil
	}
	runOne := func(index int) error {
		last = call(inputs[index])
		return nil
	}
	return operation{len(inputs), run, runOne, func() field { return format(last) }}
}

func (o operation) time(samples, batch int, singly bool) (reply, error) {
	run, argFor := o.run, func(int) int { return batch / o.inputs }
	if singly {
		run, argFor = o.runOne, func(call int) int { return call % o.inputs }
		samples *= batch
	}
	ns := make([]int64, samples)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for i := range ns {
		arg := argFor(i)
		start := now()
		err := run(arg)
		ns[i] = now() - start
		if err != nil {
			return nil, err
		}
	}
	runtime.ReadMemStats(&after)
	return reply{
		numbers("ns", ns),
		number("collections", after.NumGC-before.NumGC),
		number("allocated_bytes", after.TotalAlloc-before.TotalAlloc),
	}, nil
}

// count reads the counters that go test -benchmem reads, after a round that refills any pool.
func (o operation) count(calls int) (reply, error) {
	if err := o.run(1); err != nil {
		return nil, err
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := o.run(calls / o.inputs)
	runtime.ReadMemStats(&after)
	return reply{
		number("bytes", after.TotalAlloc-before.TotalAlloc),
		number("allocations", after.Mallocs-before.Mallocs),
	}, err
}
