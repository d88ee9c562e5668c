package self

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// minHeap is the heap size at which Go first collects, with GOGC=100.
const minHeap = 4 << 20

// headroom is what GCHeadroom was given, and what Expect has added.
var headroom atomic.Uint64

// GCHeadroom lets the heap grow by about this many bytes between collections, or
// by half if that is more. It does nothing when the user has set GOGC.
func GCHeadroom(bytes uint64) {
	if os.Getenv("GOGC") == "" && headroom.Swap(bytes) == 0 {
		keepAdjusting(0)
	}
}

func liveHeap() uint64 { return readMetric("/gc/heap/live:bytes") }

func readMetric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func adjust(live uint64) { debug.SetGCPercent(int(max(50, 100*headroom.Load()/max(live, minHeap)))) }

func keepAdjusting(live uint64) {
	adjust(live)
	// The cleanup of an unreachable object runs after the next collection.
	runtime.AddCleanup(new(*byte), func(struct{}) { keepAdjusting(liveHeap()) }, struct{}{})
}
