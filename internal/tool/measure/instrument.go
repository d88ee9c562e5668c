package measure

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/sys/files"
)

// countsFile, beside an instrumented program, holds a 64-bit count for each function.
const countsFile = executable + ".counts"

// countingRuntime is linked with an instrumented module. The counts are a shared
// mapping of their file, so they add up through fork and exec, and survive _exit.
const countingRuntime = `#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

static long long *counts;

// The program may have changed its folder and its environment before an exec.
static long long *mapCounts(void) {
  char path[4200] = {0};
#ifdef __APPLE__
  _NSGetExecutablePath(path, &(uint32_t){4096});
#else
  readlink("/proc/self/exe", path, 4096);
#endif
  int file = open(strcat(path, ".counts"), O_RDWR);
  void *mapped = mmap(NULL, 8 * (FUNCTIONS + 1), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (mapped == MAP_FAILED)
    abort();
  close(file);
  return mapped;
}

void __llpass_count(int function, int n) {
  if (!counts)
    counts = mapCounts();
  __atomic_fetch_add(&counts[function], n, __ATOMIC_RELAXED);
}
`

// linkCounting makes the program in dir from a module, so that it counts its own
// instructions. It returns the names of its functions in the order of the counts.
func (m *Meter) linkCounting(ctx context.Context, b *Build, dir string) ([]string, error) {
	counting, functions, err := instrument(b.Program.Name, b.module)
	if err != nil {
		return nil, err
	}
	runtime := filepath.Join(dir, "runtime.c")
	err = errors.Join(
		os.WriteFile(runtime, []byte(countingRuntime), 0o600),
		os.WriteFile(filepath.Join(dir, countsFile), make([]byte, 8*(len(functions)+1)), 0o600))
	if err != nil {
		return nil, err
	}
	return functions, m.link(ctx, b.Program, counting, dir, "-O0", "-DFUNCTIONS="+strconv.Itoa(len(functions)), "-x", "c", runtime)
}

// countNatively runs an instrumented program.
func (j *job) countNatively(ctx context.Context, dir string) (*Outcome, error) {
	outcome := j.execute(ctx, dir, nil, nil)
	size := 8 * (len(j.Functions) + 1)
	counts, _ := files.Read(filepath.Join(dir, countsFile), int64(size))
	if len(counts) != size {
		outcome.fail(errors.New("damaged the file of its own counts"))
		return outcome, nil
	}
	for i, function := range j.Functions {
		outcome.add(function, Cost{Instructions: int64(binary.NativeEndian.Uint64(counts[8*i:]))})
	}
	return outcome, nil
}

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
				n = 0
				if mustTail {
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
