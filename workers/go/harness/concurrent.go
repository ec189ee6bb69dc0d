package harness

import (
	"errors"
	"fmt"
	"sync"
	"time"
)

// goroutines holds one operation for each goroutine. They all share the adapter.
type goroutines []operation

// run repeats batches on every goroutine at once, for at least the duration.
func (g goroutines) run(batch int, duration time.Duration) (reply, error) {
	calls, ns, errs := make([]int64, len(g)), make([]int64, len(g)), make([]error, len(g))
	deadline := now() + int64(duration)
	var group sync.WaitGroup
	for i, op := range g {
		group.Go(func() { calls[i], ns[i], errs[i] = op.repeat(batch, deadline) })
	}
	group.Wait()
	return reply{numbers("calls", calls), numbers("ns", ns)}, errors.Join(errs...)
}

func (o operation) repeat(batch int, deadline int64) (calls, ns int64, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	start := now()
	for err == nil && (calls == 0 || now() < deadline) {
		err = o.run(batch / o.inputs)
		calls += int64(batch)
	}
	return calls, now() - start, err
}
