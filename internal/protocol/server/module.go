package server

import (
	"bytes"
	"fmt"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/driver"
	"github.com/llpass/llpass/internal/protocol/wire"
	"github.com/llpass/llpass/internal/sys/self"
)

// runModule takes a whole module through the plan. Each pass gets a fresh parse of what the
// one before has printed, so the result is that of running them one at a time.
func (w *worker) runModule() error {
	text := w.unit.Text
	const growth = 32 // of a module at most, from its text to all that passes allocate
	defer self.Expect(growth * uint64(len(text)))()
	var m *ir.Module
	for _, s := range w.steps {
		var err error
		if m == nil {
			m, err = ir.Parse("module", text)
		} else {
			m, err = driver.Reopen(m, text)
		}
		w.charge(&w.times.Parse)
		if err != nil {
			return readError(err)
		}
		text, err = w.runModuleStep(s, m)
		if err != nil {
			return err
		}
	}
	if !bytes.Equal(text, w.unit.Text) {
		w.result.Status, w.result.Text = wire.Status_STATUS_CHANGED, text
	}
	return nil
}

func (w *worker) runModuleStep(s *step, m *ir.Module) ([]byte, error) {
	said, err := s.configured.RunModule(m, w.request)
	w.charge(&w.times.Steps[s.id])
	if err != nil {
		return nil, err
	}
	w.record(s, said)
	text, err := driver.Print(m)
	w.charge(&w.times.Print)
	if err != nil {
		return nil, fmt.Errorf("it made invalid IR: %w", err)
	}
	return text, nil
}
