package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/llpass/llpass/internal/testing/testenv"
)

var sweepTrips = []int{0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 100, 1000}

// The loops of the sweep. The innermost turns n times, and BODY uses the index i.
var sweepShapes = [][2]string{
	{"up", "for (size_t i = 0; i < n; i++) { BODY }"},
	{"down", "for (size_t i = n; i-- > 0;) { BODY }"},
	{"both", "for (size_t i = 0; i < n && i < rows * 100; i++) { BODY }"},
	{"search", "for (size_t i = 0; i < rows * 100 && marks[i]; i++) { BODY }"},
	{"rows", "for (size_t y = 0; y < rows; y++) for (size_t x = 0; x < n; x++) { size_t i = y * n + x; BODY }"},
	{"ragged", "for (size_t y = 0; y < rows; y++) for (size_t i = 0, end = lengths[y]; i < end; i++) { BODY }"},
	{"window", "for (size_t at = 0; at < rows; at++) for (size_t y = 0; y < rows / 5; y++) for (size_t x = 0; x < n; x++) { size_t i = at + y * rows + x; BODY }"},
	{"sparse", "for (size_t at = 0; at < rows; at++) if (lengths[at] < 9999) for (size_t x = 0; x < n; x++) { size_t i = (size_t)b[at] + x; BODY }"},
}

var sweepBodies = [][2]string{
	{"plain", "a[i] += 1;"},
	{"sum", "s += AT(a, i);"},
	{"hash", "s = s * 31 ^ AT(a, i);"},
	{"copy", "AT(a, i) = AT2(b, i) + 1;"},
	{"stencil", "s = s * 31 ^ (AT(a, i) + AT(a, i + 1) + AT2(b, i + 2));"},
	{"strided", "s += AT(a, 3 * i) * AT(a, 3 * i + 2);"},
	{"masked", "s = s * 31 ^ AT(a, (b[i] & 255) + rows);"},
	{"arms", "if (b[i] & 1) s += AT(a, i); else AT(a, i) = s;"},
	{"machine", "switch (state) { case 0: s += 3; state = b[i] & 1 ? 1 : 2; break; case 1: s *= 5; state = 2; break; default: s ^= a[i]; state = 0; }"},
}

const sweepFrame = `#include <stdio.h>
#include <stdlib.h>
#define AT(p, i) (*((size_t)(i) < len ? &p[i] : (fail(i), p)))
#define AT2(p, i) (*((size_t)(i) < len2 ? &p[i] : (fail(i), p)))
#define KERNEL(name) __attribute__((noinline)) unsigned name(unsigned *restrict a, const unsigned *restrict b, size_t len, size_t len2, size_t n, size_t rows)
__attribute__((noreturn, cold, noinline)) void fail(size_t i) { exit(i | 1); }
unsigned cells[65536], keys[65536], lengths[16];
char marks[2000];
%s
int main(int argc, char **argv) {
  size_t n = atoi(argv[1]), len = 65534 + argc, rows = 14 + argc;
  unsigned s = 0;
  for (size_t i = 0; i < 65536; i++) keys[i] = i * i %% 251;
  for (size_t i = 0; i < n; i++) marks[i] = 1;
  for (size_t i = 0; i < rows; i++) lengths[i] = n;
%s  printf("%%u\n", s);
}
`

// BenchmarkSweep builds generated loops with and without llpass cc, and counts the machine instructions of
// each for trip counts from 0 to 1,000. It reports the largest loss, in percent and in instructions; -v shows all.
func BenchmarkSweep(b *testing.B) {
	dir, clang := b.TempDir(), testenv.LLVM(b, "clang", 22)
	names, text := sweepProgram()
	source := filepath.Join(dir, "sweep.c")
	if err := os.WriteFile(source, []byte(text), 0o666); err != nil {
		b.Fatal(err)
	}
	sweepRun(b, clang, "-O2", source, "-o", filepath.Join(dir, "plain"))
	sweepRun(b, testenv.Llpass(b), "cc", clang, "-O2", source, "-o", filepath.Join(dir, "ours"))

	for b.Loop() {
		rows, worst, most := map[string]string{}, 0.0, 0
		for _, trips := range sweepTrips {
			want, before := countByFunction(b, filepath.Join(dir, "plain"), trips)
			got, after := countByFunction(b, filepath.Join(dir, "ours"), trips)
			if got != want {
				b.Fatalf("with %d trips the program prints %q, not %q", trips, got, want)
			}
			for _, name := range names {
				loss := 100 * float64(after[name]-before[name]) / float64(before[name])
				rows[name] += fmt.Sprintf("%+6.0f", loss)
				worst, most = max(worst, loss), max(most, after[name]-before[name])
			}
		}
		b.Logf("%% more instructions with %v trips", sweepTrips)
		for _, name := range names {
			b.Logf("%-16s%s", name, rows[name])
		}
		b.ReportMetric(worst, "worst-loss-%")
		b.ReportMetric(float64(most), "worst-loss-instrs")
	}
}

func sweepProgram() (names []string, text string) {
	var kernels, calls strings.Builder
	for _, shape := range sweepShapes {
		for _, body := range sweepBodies {
			name := shape[0] + "_" + body[0]
			names = append(names, name)
			fmt.Fprintf(&kernels, "KERNEL(%s) { unsigned s = 1, state = 0; %s return s; }\n", name, strings.Replace(shape[1], "BODY", body[1], 1))
			fmt.Fprintf(&calls, "  s += %s(cells, keys, len, len - 1, n, rows);\n", name)
		}
	}
	return names, fmt.Sprintf(sweepFrame, &kernels, &calls)
}

func sweepRun(b *testing.B, command ...string) string {
	out, err := exec.Command(command[0], command[1:]...).Output()
	if err != nil {
		b.Fatalf("%v: %v", command, err)
	}
	return string(out)
}

func countByFunction(b *testing.B, program string, trips int) (output string, counts map[string]int) {
	profile := program + ".counts"
	output = sweepRun(b, testenv.Tool(b, "valgrind"), "--tool=cachegrind", "--cache-sim=no", "--vex-guest-chase=no",
		"--cachegrind-out-file="+profile, program, strconv.Itoa(trips))
	text, err := os.ReadFile(profile)
	if err != nil {
		b.Fatal(err)
	}
	counts = map[string]int{}
	function := ""
	for line := range strings.Lines(string(text)) {
		var place, count int
		if name, ok := strings.CutPrefix(line, "fn="); ok {
			function = strings.TrimSpace(name)
		} else if n, _ := fmt.Sscan(line, &place, &count); n == 2 {
			counts[function] += count
		}
	}
	return output, counts
}
