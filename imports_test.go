package llpass

import (
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const modulePath = "github.com/llpass/llpass/"

// Each rule forbids the packages that match from to import those that match to.
var importRules = []struct {
	from, to, why string
	indirectly    bool
}{
	{`^(plugins|examples)/`, `^(internal|bench|cmd)`, "a bundled pass uses nothing that a third party cannot", false},
	{`^plugins/[^/]+$`, `^plugins/`, "what passes share belongs in framework/", true},
	{`^framework/`, `^(plugins|bench|cmd)`, "the framework knows no pass", true},
	{`^framework/`, `^internal/(tool|testing)/`, "the framework serves no subcommand", true},
	{`^internal/(sys|source|algebra)`, `^(framework|internal/(interp|protocol|tool))`, "it lies below the framework, and knows no IR", true},
	{`^internal/(driver|interp|protocol|prove)`, `^internal/tool/`, "it serves every subcommand alike", true},
	{`^(cmd|bench|plugins/[^/]+$|internal/(sys|source|algebra|interp|protocol|tool))`, `^internal/testing/`, "that is for tests only", true},
	{`^framework/(ir|analysis|transform|match|pass|passtest)$`, `grpc|protobuf|go-plugin|toml`, "the test of a pass should build quickly", true},
	{`^plugins/[^/]+$`, `grpc|protobuf|go-plugin`, "a pass knows no driver", true},
	{`^internal/interp$`, `^framework/(analysis|transform)`, "a bug shared with the passes would hide in both", true},
	{`^internal/prove`, `^(framework/(analysis|transform|match)|internal/(algebra|tool))`, "a bug shared with the passes would hide in both", true},
	{`^internal/sys/proc/early$`, `^(os|fmt|strings|bytes)$`, "it must be initialised ahead of the other packages", true},
	{`^(framework|internal|plugins|examples|bench)`, `^internal/sys/proc/early$`, "only llpass itself may be started again as its plugin", true},
	{`^cmd/llpass$`, `^github.com/llir/`, "the binary starts twice for every run", true},
}

func TestImportsGoOneWay(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}};{{join .Imports " "}};{{join .Deps " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range importRules {
		from, to, applied := regexp.MustCompile(rule.from), regexp.MustCompile(rule.to), false
		for line := range strings.Lines(strings.ReplaceAll(string(out), modulePath, "")) {
			fields := strings.Split(line, ";")
			if !from.MatchString(fields[0]) {
				continue
			}
			applied = true
			imports := fields[1]
			if rule.indirectly {
				imports = fields[2]
			}
			for imported := range strings.FieldsSeq(imports) {
				if to.MatchString(imported) {
					t.Errorf("%s imports %s, but %s", fields[0], imported, rule.why)
				}
			}
		}
		if !applied {
			t.Errorf("no package matches %s", rule.from)
		}
	}
}

func TestOnePackageStartsProcesses(t *testing.T) {
	starts := regexp.MustCompile(`exec\.Command|exec\.Cmd\{|os\.StartProcess|syscall\.(Exec|ForkExec|StartProcess)\(`)
	exempt := regexp.MustCompile(`^internal/(sys/proc|testing)/|_test\.go$|/testdata/`)
	err := fs.WalkDir(os.DirFS("."), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || exempt.MatchString(path) {
			return err
		}
		source, err := os.ReadFile(path)
		if call := starts.Find(source); call != nil {
			t.Errorf("%s uses %s, but only internal/sys/proc may start a process", path, call)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
