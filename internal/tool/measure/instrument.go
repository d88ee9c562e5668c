package measure

import (
	"fmt"
	"regexp"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
)

// countsVariable names the file to which an instrumented program writes its counts.
const countsVariable = "LLPASS_COUNTS"

// countingRuntime is linked with an instrumented module. Its destructor has the
// priority that runs last, and writes a line for each function.
const countingRuntime = `#include <stdio.h>
#include <stdlib.h>

static long long counts[FUNCTIONS + 1];

void __llpass_count(int function, int n) { __atomic_fetch_add(&counts[function], n, __ATOMIC_RELAXED); }

__attribute__((destructor(101))) static void report(void) {
  const char *path = getenv("` + countsVariable + `");
  FILE *file = path ? fopen(path, "w") : NULL;
  for (int i = 0; file && i < FUNCTIONS; i++)
    fprintf(file, "%lld\n", counts[i]);
  if (file)
    fclose(file);
}
`

// instrument returns a module that counts the instructions it executes, as the
// interpreter would, and the names of its functions in the order of the counts.
//
// A call may never return, so each stretch of a block up to a call is counted apart.
func instrument(name string, text []byte) (counting []byte, functions []string, err error) {
	module, err := ir.Parse(name, text)
	if err != nil {
		return nil, nil, err
	}
	if err := module.Add("declare void @__llpass_count(i32, i32)"); err != nil {
		return nil, nil, fmt.Errorf("cannot instrument %s: %w", name, err)
	}
	count := module.Global("__llpass_count").Address()
	for f := range module.Funcs() {
		index := ir.Int(ir.I32, int64(len(functions)))
		functions = append(functions, f.Name())
		for b := range f.Blocks() {
			n := int64(0)
			for v := range b.Instrs() {
				if interp.IsCounted(v) {
					n++
				}
				if v.Op() == ir.CatchSwitch || !v.Op().IsTerminator() && (!v.Op().IsCall() || v.Intrinsic() != "") {
					continue
				}
				mustTail := v.Op() == ir.Call && v.Has(ir.MustTail) // nothing may come between it and its ret
				if mustTail {
					n++
				}
				ir.Before(v).Call(count, index, ir.Int(ir.I32, n))
				if n = 0; mustTail {
					break
				}
			}
		}
	}
	if counting, err = module.Text(); err != nil {
		return nil, nil, err
	}
	// The interpreter runs a library's inline definition, where a linker would take the library's own.
	counting = regexp.MustCompile(`(?m)^define available_externally (dso_local )?(hidden |protected )?`).ReplaceAllLiteral(counting, []byte("define internal "))
	// Every function writes memory now. Left unsaid, a call whose result is unused would be dropped.
	purity := regexp.MustCompile(`\b(memory\([^)]*\)|readnone|readonly|argmemonly|inaccessiblememonly|speculatable)`)
	return regexp.MustCompile(`(?m)^attributes #.*`).ReplaceAllFunc(counting, func(group []byte) []byte {
		return purity.ReplaceAllLiteral(group, []byte(`"llpass-counted"`))
	}), functions, nil
}
