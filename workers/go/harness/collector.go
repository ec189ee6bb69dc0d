package harness

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	headroom = 24 << 20
	// memoryLimitSlack is how far past the live heap a block may allocate before the collector runs.
	memoryLimitSlack = 1 << 30
)

// ballast keeps the scavenger idle. The scavenger returns free memory to the kernel once it exceeds
// a tenth of the heap in use, which would cause page faults inside blocks. The ballast raises that
// threshold above the headroom. It is never touched, so it costs only address space.
var ballast []byte

// suspendCollector disables automatic collections, so that only collect triggers one.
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
	debug.SetMemoryLimit(int64(stats.HeapInuse) + memoryLimitSlack)
	if stats.HeapIdle-stats.HeapReleased < headroom+headroom/8 {
		touch(headroom + headroom/4)
		runtime.GC()
	}
}

// touch writes to the free pages that the allocator will hand out first.
func touch(size int) {
	const chunkSize = 64 << 10
	chunks := make([][]byte, size/chunkSize)
	for i := range chunks {
		chunks[i] = make([]byte, chunkSize)
		for offset := 0; offset < chunkSize; offset += os.Getpagesize() {
			chunks[i][offset] = 1
		}
	}
}
