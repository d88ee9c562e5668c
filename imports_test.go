package llpass

import (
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
	{`^framework/(ir|analysis|transform|match|pass|passtest)$`, `grpc|protobuf|go-plugin|toml`, "the test of a pass should build quickly", true},
	{`^plugins/[^/]+$`, `grpc|protobuf|go-plugin`, "a pass knows no driver", true},
	{`^internal/interp$`, `^framework/(analysis|transform)`, "a bug shared with the passes would hide in both", true},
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
