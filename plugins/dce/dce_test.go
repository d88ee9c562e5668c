package dce

import (
	"testing"

	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/internal/testing/irgen"
)

func TestFiles(t *testing.T) { passtest.Run(t, Pass, "testdata") }

func TestRandomPrograms(t *testing.T) {
	const programs = 200
	var saved int64
	for seed := range uint64(programs) {
		program := irgen.NewExpr(seed)
		out := passtest.Check(t, passtest.Case{IR: program.IR, Calls: program.Calls()}, Pass)
		saved += out.Before - out.After
		if passtest.Check(t, passtest.Case{IR: out.IR}, Pass).Changed {
			t.Fatalf("seed %d: a second run found more", seed)
		}
	}
	if saved < programs {
		t.Errorf("only %d instructions were saved", saved)
	}
}
