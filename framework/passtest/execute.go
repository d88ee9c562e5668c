package passtest

// TODO: make the calls, once the interpreter exists.

func (t *transformation) compareCalls(Case, *Outcome) error { return nil }

func (d *directives) checkRuns(*transformation) error { return nil }
