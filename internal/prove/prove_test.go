package prove

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp/refine"
	"github.com/llpass/llpass/internal/prove/solver"
	"github.com/llpass/llpass/internal/testing/testenv"
)

// patience is enough for any claim here on a busy machine.
const patience = 3 * time.Minute

func bothSolvers(t *testing.T) solver.Solvers {
	return solver.Solvers{Z3: testenv.Tool(t, "z3"), CVC5: testenv.Tool(t, "cvc5")}
}

type claim struct {
	name, verdict, reason string
	text                  string
}

func (c claim) read(t *testing.T) (source, target *ir.Func) {
	t.Helper()
	source, target, err := ReadClaim(c.name, []byte(c.text))
	if err != nil {
		t.Fatal(err)
	}
	return source, target
}

func define(name, header, body string) string {
	if own, rest, ok := strings.Cut(body, ") { "); ok {
		header, body = own+")", rest
	}
	header = strings.Replace(header, " (", " @"+name+"(", 1)
	return fmt.Sprintf("define %s {\n%s\n}\n", header, strings.ReplaceAll(body, "; ", "\n"))
}

func readClaims(t *testing.T) (claims []claim) {
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	prelude := read("prelude.ll")
	for paragraph := range strings.SplitSeq(strings.TrimSpace(read("claims.txt")), "\n\n") {
		if lines := strings.Split(paragraph, "\n"); paragraph[0] != '#' {
			c := claim{text: prelude + define("src", lines[1], lines[2]) + define("tgt", lines[1], lines[3])}
			c.verdict, c.name, _ = strings.Cut(lines[0], ": ")
			c.verdict, c.reason, _ = strings.Cut(c.verdict, " ")
			claims = append(claims, c)
		}
	}
	return claims
}

func TestClaims(t *testing.T) {
	options := Options{Solvers: bothSolvers(t), Limit: patience, Thorough: true}
	for _, c := range readClaims(t) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			source, target := c.read(t)
			r := Refinement(t.Context(), source, target, options)
			if !strings.EqualFold(r.Verdict.String(), c.verdict) || !strings.Contains(r.Reason, c.reason) {
				t.Fatalf("%s: %s", r.Verdict, r.Reason)
			}
			if r.Verdict != Refuted {
				return
			}
			call, err := refine.ParseCall(r.Counterexample.Call.String())
			if err != nil || refine.NewPair(source.Module(), target.Module()).Check(call).Verdict != refine.Differs {
				t.Errorf("the run line %s does not replay: %v", r.Counterexample.Call, err)
			}
		})
	}
}

func TestWithoutSolver(t *testing.T) {
	proved := 0
	for _, c := range readClaims(t) {
		source, target := c.read(t)
		r := Refinement(t.Context(), source, target, Options{Limit: patience, Samples: 20})
		switch {
		case r.Verdict == Proved && c.verdict == "proved":
			proved++
		case r.Verdict == Proved && (r.AssumesNoUndef || strings.Contains(c.reason, "every input")):
		case r.Verdict == Proved, r.Verdict == Refuted && c.verdict != "refuted", strings.Contains(r.Reason, "prover failed"):
			t.Errorf("%s: %s: %s", c.name, r.Verdict, r.Reason)
		case c.verdict == "proved" && !r.NeedsSolver:
			t.Errorf("%s: a solver is not asked for: %s", c.name, r.Reason)
		}
	}
	if proved < 20 {
		t.Errorf("only %d claims are settled by shared terms", proved)
	}
}

func TestSolverThatFails(t *testing.T) {
	c := claim{text: define("src", "i8 (i8 %x)", "%y = mul i8 %x, %x; %z = and i8 %y, 2; ret i8 %z") + define("tgt", "i8 (i8 %x)", "ret i8 0")}
	source, target := c.read(t)
	for _, fake := range []struct {
		script, reason string
		limit          time.Duration
	}{
		{"echo '(error \"no\")'; echo unsat", "answered", patience},
		{"echo unknown", "answered", patience},
		{"exit 7", "exit status 7", patience},
		{"echo sat; echo '((w0 #b'", "may differ", patience},
		{"exec sleep 600", "no answer within 200ms", 200 * time.Millisecond},
	} {
		path := filepath.Join(t.TempDir(), "z3")
		if err := os.WriteFile(path, []byte("#!"+testenv.Tool(t, "sh")+"\n"+fake.script), 0o777); err != nil {
			t.Fatal(err)
		}
		r := Refinement(t.Context(), source, target, Options{Solvers: solver.Solvers{Z3: path}, Limit: fake.limit})
		if r.Verdict != Unknown || !strings.Contains(r.Reason, fake.reason) {
			t.Errorf("%s: %s: %s", fake.script, r.Verdict, r.Reason)
		}
	}
	alone := solver.Solvers{CVC5: testenv.Tool(t, "cvc5")}
	if r := Refinement(t.Context(), source, target, Options{Solvers: alone, Limit: patience}); r.Verdict != Proved {
		t.Errorf("with cvc5 alone: %s: %s", r.Verdict, r.Reason)
	}
}
