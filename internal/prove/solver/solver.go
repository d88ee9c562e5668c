// Package solver puts questions to SMT solvers, which it runs as child processes.
package solver

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math/big"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/llpass/llpass/internal/prove/term"
	"github.com/llpass/llpass/internal/sys/proc"
)

// Solvers holds the paths of the solvers that are installed. The zero value has none.
type Solvers struct{ Z3, CVC5 string }

// Find looks for solvers on PATH.
func Find() Solvers {
	look := func(name string) string {
		path, err := exec.LookPath(name)
		if err != nil {
			return ""
		}
		return path
	}
	return Solvers{look("z3"), look("cvc5")}
}

// Any reports whether there is a solver.
func (s Solvers) Any() bool { return s != Solvers{} }

// An Answer says whether a query can be satisfied, and how.
type Answer struct {
	Satisfiable bool
	Values      map[string]*big.Int // by term.ValueName
}

// commands returns the ways to try a script, the most promising first.
func (s Solvers) commands(script term.Script, limit time.Duration) (commands [][]string) {
	// A solver is killed at the limit. Its own, later one ends it if llpass is killed first.
	seconds := int(limit.Seconds()) + 2
	if s.Z3 != "" {
		commands = append(commands, []string{s.Z3, "-in", "-smt2", fmt.Sprintf("-T:%d", seconds), fmt.Sprintf("-memory:%d", maxMegabytes)})
	}
	if s.CVC5 != "" {
		cvc5 := []string{s.CVC5, "--lang=smt2", "--fp-exp", fmt.Sprintf("--tlimit=%d", 1000*seconds)}
		commands = append(commands, cvc5)
		if script.Plain { // reasoning about whole numbers succeeds where circuits for quotients and addresses do not
			commands = append(commands, append(cvc5[:len(cvc5):len(cvc5)], "--solve-bv-as-int=sum"))
		}
	}
	return commands
}

const (
	maxMegabytes = 2048

	// The first solver works alone for this long, or for half of the time if that is less.
	headStart = 1500 * time.Millisecond
)

// Solve returns the first answer that any solver gives before the context's deadline, which
// it must have. The error is the context's, or says why the solvers gave up.
func (s Solvers) Solve(ctx context.Context, script term.Script) (Answer, error) {
	deadline, _ := ctx.Deadline()
	commands := s.commands(script, time.Until(deadline))
	type outcome struct {
		Answer
		err error
	}
	outcomes, firstFailed := make(chan outcome, len(commands)), make(chan struct{})
	var running sync.WaitGroup
	defer running.Wait()
	race, cancel := context.WithCancel(ctx)
	defer cancel()
	for i, command := range commands {
		running.Go(func() {
			if i > 0 {
				select {
				case <-time.After(min(headStart, time.Until(deadline)/2)):
				case <-firstFailed:
				case <-race.Done():
				}
			}
			answer, err := run(race, command, script.Text)
			outcomes <- outcome{answer, err}
			if i == 0 && err != nil {
				close(firstFailed)
			}
		})
	}
	var failure error
	for range commands {
		o := <-outcomes
		if o.err == nil {
			return o.Answer, nil
		}
		failure = cmp.Or(failure, o.err)
	}
	return Answer{}, cmp.Or(ctx.Err(), failure, exec.ErrNotFound)
}

func run(ctx context.Context, command []string, script []byte) (Answer, error) {
	if ctx.Err() != nil {
		return Answer{}, ctx.Err()
	}
	cmd := proc.Command(ctx, command[0], command[1:]...)
	cmd.Stdin, cmd.Childless = bytes.NewReader(script), true
	cmd.Cancel = func() error { return cmd.Process.Kill() }
	// The status says nothing: asking for values after "unsat" is an error.
	output, err := cmd.Output()
	// Only the first line counts, since a solver goes on after it has refused an assertion.
	verdict, rest, _ := strings.Cut(string(output), "\n")
	verdict = strings.TrimSpace(verdict)
	switch {
	case verdict == "unsat":
		return Answer{}, nil
	case verdict == "sat":
		return Answer{true, parseValues(rest)}, nil
	case verdict == "" && err != nil:
		return Answer{}, fmt.Errorf("%s failed: %w", command[0], err)
	}
	return Answer{}, fmt.Errorf("%s answered %.200q", command[0], verdict)
}

// parseValues reads the like of "((w0 #x2a) (w1 #b1))".
func parseValues(text string) map[string]*big.Int {
	values := map[string]*big.Int{}
	words := strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || r == '(' || r == ')' })
	for i := 1; i < len(words); i++ {
		if digits, ok := strings.CutPrefix(words[i], "#"); ok {
			if n, ok := new(big.Int).SetString("0"+digits, 0); ok {
				values[words[i-1]] = n
			}
		}
	}
	return values
}
