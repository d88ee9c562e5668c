package server

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/internal/protocol/wire"
)

// A plan is a Start message, ready to run. Workers only read it.
type plan struct {
	steps  []*step
	passes []*step // those steps that are passes, by id
	module bool    // the steps are module passes

	remarks, printedParts bool // as in Start

	context    *ir.Module
	contextErr error
}

// A step is a configured pass or a repeat.
type step struct {
	id         uint32
	twin       uint32 // the id of the first step with the same pass and options
	pass       *pass.Pass
	options    map[string]string
	configured *pass.Step

	repeat []*step
	turns  uint32
}

func (s *Server) compile(start *wire.Start) (*plan, error) {
	p := &plan{remarks: start.Remarks, printedParts: start.PrintedParts}
	var err error
	if p.steps, err = s.compileSteps(p, start.Plan); err != nil {
		return nil, err
	}
	if p.module && slices.ContainsFunc(p.steps, func(s *step) bool { return s.pass == nil || s.pass.Module == nil }) {
		return nil, errors.New("a plan with a module pass can hold nothing but module passes")
	}
	return p, nil
}

func (s *Server) compileSteps(p *plan, sent []*wire.Step) ([]*step, error) {
	steps := make([]*step, len(sent))
	for i, w := range sent {
		var err error
		if len(w.Repeat) > 0 {
			steps[i] = &step{turns: w.MaxTurns}
			steps[i].repeat, err = s.compileSteps(p, w.Repeat)
		} else {
			steps[i], err = s.compilePass(p, w)
		}
		if err != nil {
			return nil, err
		}
	}
	return steps, nil
}

func (s *Server) compilePass(p *plan, w *wire.Step) (*step, error) {
	found := slices.IndexFunc(s.passes, func(p *pass.Pass) bool { return p.Name == w.Pass })
	if found < 0 {
		return nil, fmt.Errorf("unknown pass %q", w.Pass)
	}
	st := &step{id: uint32(len(p.passes)), pass: s.passes[found], options: w.Options}
	p.passes = append(p.passes, st)
	st.twin = uint32(slices.IndexFunc(p.passes, func(other *step) bool { return other.pass == st.pass && maps.Equal(other.options, st.options) }))
	p.module = p.module || st.pass.Module != nil
	var err error
	st.configured, err = st.pass.Configure(w.Options)
	return st, err
}
