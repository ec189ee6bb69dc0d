package harness

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	headroom = 24 << 20
	// lastResort is how far past the live heap a block may allocate before the collector runs.
	lastResort = 1 << 30
)

// The scavenger hands free memory back to the kernel once it passes a tenth of the heap in use.
// That would run inside blocks and make them page-fault. The ballast, which is never touched and
// so costs only addresses, lifts that tenth above the headroom.
var ballast []byte

// suspendCollector leaves collections to collect.
func suspendCollector() {
	debug.SetGCPercent(-1)
	if ballast == nil {
		ballast = make([]byte, 640<<20)
	}
}

// collect marks and sweeps the whole heap, and leaves the headroom free and mapped.
func collect() {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if ballast == nil {
		return
	}
	debug.SetMemoryLimit(int64(stats.HeapInuse) + lastResort)
	if stats.HeapIdle-stats.HeapReleased < headroom+headroom/8 {
		touch(headroom + headroom/4)
		runtime.GC()
	}
}

// touch writes to the free pages that the allocator will hand out first.
func touch(size int) {
	const pieceSize = 64 << 10
	pieces := make([][]byte, size/pieceSize)
	for i := range pieces {
		pieces[i] = make([]byte, pieceSize)
		for at := 0; at < pieceSize; at += os.Getpagesize() {
			pieces[i][at] = 1
		}
	}
}
