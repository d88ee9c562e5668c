package tune

import (
	"context"
	"time"
)

const (
	// climbShare of the time that is left goes to editing steps, and the rest to dropping idle ones.
	climbShare = 0.8

	// timingShare of the budget, but at most maxTiming, goes to the run times of the start and the winner.
	timingShare = 0.02
	maxTiming   = 3 * time.Second
)

// A deadline is a moment in a run, counted over all its sittings.
type deadline time.Duration

const never = deadline(1 << 62)

// A clock shares out the budget, so that what must follow the search fits in it too.
type clock struct {
	budget time.Duration // 0 is no bound
	began  time.Time     // as if there had been one sitting

	// confirming is how long the winner will take to build and count, going by the slowest trial.
	confirming time.Duration
	// typical is how long the last trial that made new code took.
	typical time.Duration
}

func (c *clock) spent() time.Duration { return time.Since(c.began) }

func (c *clock) timing() time.Duration {
	if c.budget == 0 {
		return time.Second
	}
	return min(maxTiming, time.Duration(timingShare*float64(c.budget)))
}

// settleUntil is when the last trial must end.
func (c *clock) settleUntil() deadline {
	if c.budget == 0 {
		return never
	}
	return deadline(c.budget - c.confirming*5/4 - c.timing())
}

// exploreUntil leaves time to combine the choices that have helped.
func (c *clock) exploreUntil() deadline { return c.settleUntil() - deadline(c.typical*3/2) }

// climbUntil leaves time to drop idle steps.
func (c *clock) climbUntil() deadline {
	now := deadline(c.spent())
	return now + deadline(climbShare*float64(c.settleUntil()-now))
}

// within returns a context that ends at a deadline.
func (c *clock) within(ctx context.Context, until deadline) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, time.Duration(until)-c.spent())
}
