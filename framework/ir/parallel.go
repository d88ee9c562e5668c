package ir

import (
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel shares the numbers below n out among calls of work, grain at a time, on all
// cores if that is worth it. Of their errors it returns the one with the lowest offset.
func inParallel(n, grain int, work func(share iter.Seq[int]) *Error) *Error {
	var next atomic.Int64
	share := func(yield func(int) bool) {
		for {
			end := int(next.Add(int64(grain)))
			if end-grain >= n {
				return
			}
			for i := end - grain; i < min(end, n); i++ {
				if !yield(i) {
					return
				}
			}
		}
	}
	workers := min(runtime.GOMAXPROCS(0), n/(4*grain))
	if workers <= 1 {
		return work(share)
	}
	failures, panics := make([]*Error, workers), make([]any, workers)
	var running sync.WaitGroup
	for worker := range workers {
		running.Go(func() {
			defer func() { panics[worker] = recover() }()
			failures[worker] = work(share)
		})
	}
	running.Wait()
	var first *Error
	for worker, failure := range failures {
		if panics[worker] != nil {
			panic(panics[worker]) // where a driver can recover it
		}
		first = earlier(first, failure)
	}
	return first
}

// eachInParallel calls do for each of items, on all cores if that is worth it.
func eachInParallel[T any](items []T, do func(i int, item T)) {
	_ = inParallel(len(items), 4, func(share iter.Seq[int]) *Error {
		for i := range share {
			do(i, items[i])
		}
		return nil
	})
}
