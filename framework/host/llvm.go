package host

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/llpass/llpass/internal/sys/llvmtool"
	"github.com/llpass/llpass/internal/sys/proc"
)

// llvmTimeout is longer than a plugin's, as opt answers only when it has done everything.
const llvmTimeout = 10 * time.Minute

// runLLVM takes the whole module through LLVM's opt. It asks for no use-list
// directives, since opt prints some that it cannot read.
func (r *run) runLLVM(n *node, whole *function) error {
	opt := r.host.options.Opt
	if opt == "" {
		var err error
		if opt, err = llvmtool.FindFor("opt", whole.text); err != nil {
			return fmt.Errorf("%s: %w", n.name(), err)
		}
	}
	timeout := r.host.timeout(&provider{}, llvmTimeout)
	ctx, cancel := proc.WithAwakeTimeout(r.ctx, timeout)
	defer cancel()
	began := time.Now()
	text, said, err := llvmtool.Filter(ctx, whole.text, opt, "-S", "-passes="+n.step.LLVM)
	r.result.Times.Passes[n.name()] += time.Since(began)
	switch {
	case r.ctx.Err() != nil:
		return r.ctx.Err()
	case ctx.Err() != nil:
		return r.fail([]*node{n}, lateFault(timeout, ""))
	}
	if err != nil {
		// opt exits with 1 when it is given something wrong, which is no crash to skip or replay.
		var exit interface{ ExitCode() int }
		if !errors.As(err, &exit) || exit.ExitCode() == 1 {
			return fmt.Errorf("%s: %s", n.name(), cmp.Or(excerpt(strings.TrimSpace(string(said))), err.Error()))
		}
		return r.fail([]*node{n}, &fault{reason: "crashed (" + err.Error() + ")", stack: excerpt(string(said))})
	}
	r.printout.add(&whole.printed, said, true)
	text = bytes.TrimPrefix(text, []byte("; ModuleID = '<stdin>'\n"))
	if whole.next, err = newModule(r.request.Name+" after "+n.name(), text, r.host.options.Jobs, false); err == nil {
		whole.next.prepare()
		r.change(whole, text)
	}
	return err
}
