package interp

// Effects spells the calls of mocks and the volatile accesses of a run, in order.
func (r *Result) Effects() []string {
	effects := make([]string, len(r.events))
	for i, e := range r.events {
		effects[i] = e.String()
	}
	return effects
}
