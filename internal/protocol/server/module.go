package server

import (
	"bytes"
	"fmt"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/protocol/wire"
	"github.com/llpass/llpass/internal/sys/self"
)

// runModule takes a whole module through the plan. Each pass gets a fresh parse of what the
// one before has printed, so the result is that of running them one at a time.
func (w *worker) runModule() error {
	text := w.unit.Text
	for _, s := range w.steps {
		var err error
		text, err = w.runModuleStep(s, text)
		if err != nil {
			return err
		}
	}
	if !bytes.Equal(text, w.unit.Text) {
		w.result.Status, w.result.Text = wire.Status_STATUS_CHANGED, text
	}
	return nil
}

func (w *worker) runModuleStep(s *step, text []byte) ([]byte, error) {
	const growth = 16 // of a module at most, from its text to memory
	defer self.Expect(growth * uint64(len(text)))()
	m, err := ir.Parse("module", text)
	w.charge(&w.times.Parse)
	if err != nil {
		return nil, readError(err)
	}
	said, err := s.configured.RunModule(m, w.request)
	w.charge(&w.times.Steps[s.id])
	if err != nil {
		return nil, err
	}
	w.record(s, said)
	text, err = m.Text()
	w.charge(&w.times.Print)
	if err != nil {
		return nil, fmt.Errorf("it made invalid IR: %w", err)
	}
	return text, nil
}
