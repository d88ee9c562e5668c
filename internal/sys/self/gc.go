package self

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// minHeap is the heap size at which Go first collects, with GOGC=100.
const minHeap = 4 << 20

// GCHeadroom lets the heap grow by about this many bytes between collections, or
// by half if that is more. It does nothing when the user has set GOGC.
func GCHeadroom(bytes uint64) {
	if os.Getenv("GOGC") == "" {
		adjust(bytes, 0)
	}
}

func adjust(headroom, live uint64) {
	debug.SetGCPercent(int(max(50, 100*headroom/max(live, minHeap))))
	// The cleanup of an unreachable object runs after the next collection.
	runtime.AddCleanup(new(*byte), func(headroom uint64) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		adjust(headroom, sample[0].Value.Uint64())
	}, headroom)
}
