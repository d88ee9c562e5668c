package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// RunManual runs the examples of a page, given relative to the project's root, in order, in dir.
func RunManual(t *testing.T, page, dir string) {
	t.Helper()
	sh := Tool(t, "sh")
	env := append(os.Environ(), "LLPASS_CONFIG=", "TMPDIR="+t.TempDir(),
		"PATH="+filepath.Dir(Llpass(t))+string(filepath.ListSeparator)+os.Getenv("PATH"))
	text, err := os.ReadFile(filepath.Join(Root(t), page))
	if err != nil {
		t.Fatal(err)
	}
	commands := 0
	for _, block := range regexp.MustCompile("(?ms)^```(\\w*) ?(\\S*)\n(.*?)^```$").FindAllStringSubmatch(string(text), -1) {
		language, file, body := block[1], block[2], block[3]
		if file != "" {
			if err := os.WriteFile(filepath.Join(dir, file), []byte(body), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if language != "console" {
			continue
		}
		for _, example := range regexp.MustCompile(`(?m)^\$ `).Split(body, -1)[1:] {
			command, want, _ := strings.Cut(example, "\n")
			cmd := exec.CommandContext(t.Context(), sh, "-c", command)
			cmd.Dir, cmd.Env = dir, env
			if got, err := cmd.CombinedOutput(); err != nil || !pattern(want).Match(got) {
				t.Errorf("%s: $ %s\nerror: %v\ngot:\n%swant:\n%s", page, command, err, got, want)
			}
			commands++
		}
	}
	if commands == 0 {
		t.Errorf("%s has no examples", page)
	}
}

func pattern(want string) *regexp.Regexp {
	var b strings.Builder
	for line := range strings.Lines(want) {
		if line == "...\n" {
			b.WriteString(`(?:.*\n)*`)
		} else {
			b.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*"))
		}
	}
	return regexp.MustCompile(`\A` + b.String() + `\z`)
}
