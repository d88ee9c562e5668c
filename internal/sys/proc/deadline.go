package proc

import (
	"context"
	"sync"
	"time"
)

// A Deadline is a time-out that leaves out the time during which llpass is
// suspended, as by Ctrl-Z. It counts short ticks, and a suspension takes only one.
type Deadline struct {
	limit, tick time.Duration
	expire      func()

	mu           sync.Mutex
	timer        *time.Timer
	left         time.Duration
	paused, over bool
}

// AfterAwake calls expire once llpass has been running for limit.
func AfterAwake(limit time.Duration, expire func()) *Deadline {
	d := &Deadline{limit: limit, left: limit, expire: expire}
	d.tick = min(max(limit/16, time.Millisecond), time.Second)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.timer = time.AfterFunc(d.tick, func() {
		if d.count() {
			d.expire()
		}
	})
	return d
}

// count takes one tick off, and reports whether that was the last.
func (d *Deadline) count() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.over {
		return false
	}
	if !d.paused {
		d.left -= d.tick
	}
	d.over = d.left <= 0
	if !d.over {
		d.timer.Reset(d.tick)
	}
	return d.over
}

// Restart allows the whole limit again.
func (d *Deadline) Restart() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.left = d.limit + d.tick // part of this tick has gone
}

// Pause stops or resumes the counting.
func (d *Deadline) Pause(paused bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.paused = paused
}

// Stop ends the counting, and reports whether that was in time.
func (d *Deadline) Stop() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.timer.Stop()
	d.over = true
	return d.left > 0
}

// WithAwakeTimeout is [context.WithTimeout] with a [Deadline]. When time has run
// out, the context's cause is [context.DeadlineExceeded].
func WithAwakeTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	deadline := AfterAwake(limit, func() { cancel(context.DeadlineExceeded) })
	return ctx, func() {
		deadline.Stop()
		cancel(context.Canceled)
	}
}
