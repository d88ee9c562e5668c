package self

import (
	"runtime"
	"strings"
	"time"
	"unsafe"
)

// Expect prepares for work that allocates up to so many bytes, few of which a collection
// could free. It adds them to the headroom of [GCHeadroom], and returns the end of that.
func Expect(bytes uint64) (done func()) {
	const least, most = 16 << 20, 1 << 30
	if headroom.Load() == 0 || bytes < least {
		return func() {}
	}
	bytes = min(bytes, most)
	room := clearRoom(bytes)
	headroom.Add(bytes)
	adjust(liveHeap())
	ended := make(chan struct{})
	if runtime.GOMAXPROCS(0) > 1 {
		go mapAhead(room, ended)
	}
	return func() {
		close(ended)
		headroom.Add(-bytes)
	}
}

// A region is a range of addresses, which keeps nothing alive.
type region struct{ start, size uintptr }

// clearRoom returns the free part of the heap that the next allocations fill, from its start.
func clearRoom(bytes uint64) region {
	var block strings.Builder // unlike make, it does not clear what it takes, which would touch every page
	block.Grow(int(bytes))
	block.WriteByte(0)
	room := region{uintptr(unsafe.Pointer(unsafe.StringData(block.String()))), uintptr(bytes)}
	runtime.GC()
	return room
}

// mapAhead has the pages of room mapped shortly before they are allocated. Page faults are a
// third of the time that it takes to build a module, and this moves them to an idle core.
func mapAhead(room region, ended <-chan struct{}) {
	const allocs, step = "/gc/heap/allocs:bytes", 2 << 20
	before, lead := readMetric(allocs), min(room.size/16, 16<<20)
	tick := time.NewTicker(2 * time.Millisecond)
	defer tick.Stop()
	for mapped := uintptr(0); mapped+step <= room.size; {
		filled := uintptr(readMetric(allocs) - before)
		if mapped < filled+lead {
			mapped = max(mapped, filled&^(step-1))
			if mapped+step > room.size || !mapPages(region{room.start + mapped, step}) {
				return
			}
			mapped += step
			continue
		}
		select {
		case <-tick.C:
		case <-ended:
			return
		}
	}
}
