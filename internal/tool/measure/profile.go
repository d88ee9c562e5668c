package measure

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/llpass/llpass/internal/sys/llvmtool"
	"github.com/llpass/llpass/internal/sys/proc"
	"github.com/llpass/llpass/internal/tool/suite"
)

// Profile builds programs so that they write profiles, and runs each on its
// training workload. It returns the path of the merged profile, which lasts until Close.
func (m *Meter) Profile(ctx context.Context, programs []*suite.Program, v Variant) (string, error) {
	v.Profile = ""
	v.instrumented = true
	raw, err := m.newDir()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(raw)
	languages := make([]suite.Language, len(programs))
	err = proc.Each(ctx, m.Jobs(), len(programs), func(i int) (err error) {
		languages[i], err = m.train(ctx, programs[i], v, filepath.Join(raw, strconv.Itoa(i)))
		return err
	})
	if err != nil {
		return "", fmt.Errorf("gathering a profile: %w", err)
	}
	profdata, err := profdataFor(ctx, v, slices.Min(languages))
	if err != nil {
		return "", err
	}
	merged := raw + ".profdata"
	_, err = runTool(m.command(ctx, "", profdata, "merge", "-o", merged, raw))
	return merged, err
}

// Profiled returns v with a profile of p's training workload.
func (m *Meter) Profiled(ctx context.Context, p *suite.Program, v Variant) (_ Variant, err error) {
	// A profile names a static function by its source's path, which differs between copies of a project.
	v.Flags = append(slices.Clip(v.Flags), "-mllvm", "-static-func-full-module-prefix=false")
	v.Profile, err = m.Profile(ctx, []*suite.Program{p}, v)
	return v, err
}

// train leaves raw profiles in dir, and returns the language whose compiler's runtime wrote them.
func (m *Meter) train(ctx context.Context, p *suite.Program, v Variant, dir string) (suite.Language, error) {
	b, err := m.Build(ctx, p, v)
	if err != nil {
		return 0, err
	}
	defer b.Discard()
	run := Run{Build: b, Workload: p.Training()}
	if _, err := m.runPlain(ctx, run, "LLVM_PROFILE_FILE="+filepath.Join(dir, "%m.profraw")); err != nil {
		return 0, err
	}
	if written, _ := os.ReadDir(dir); len(written) == 0 {
		return 0, fmt.Errorf("%q wrote none: it must return from main or call exit", p.Name)
	}
	if b.Compilers["clang"] == "" {
		return suite.Rust, nil
	}
	return suite.C, nil
}

// profdataFor returns the llvm-profdata of the compiler's own release, as raw profiles have no stable format.
func profdataFor(ctx context.Context, v Variant, lang suite.Language) (string, error) {
	compiler, err := v.compiler(lang)
	if err != nil {
		return "", err
	}
	said, _ := proc.Command(ctx, compiler, "--version", "-v").Output()
	version := regexp.MustCompile(`(?:clang|LLVM) version:? (\d{1,4})`).FindSubmatch(said)
	if version == nil {
		return "", fmt.Errorf("a profile needs clang or rustc, not %s", compiler)
	}
	major, _ := strconv.Atoi(string(version[1]))
	return llvmtool.Find("llvm-profdata", major, filepath.Dir(compiler))
}
