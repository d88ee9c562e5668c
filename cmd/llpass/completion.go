package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/tool/bundled"
)

// Each script hands the line up to the cursor to "llpass completion -line", and
// falls back on file names when that prints nothing.
var completionScripts = map[string]string{
	"bash": `_llpass() {
  local line=${COMP_LINE:0:COMP_POINT} word
  COMPREPLY=()
  while IFS= read -r word; do
    [[ $COMP_WORDBREAKS == *=* ]] && word=${word#*=}
    COMPREPLY+=("$word")
  done < <(llpass completion -line "$line" 2>/dev/null)
}
complete -o default -F _llpass llpass
`,
	"zsh": `_llpass() {
  local -a found=(${(f)"$(llpass completion -line "${words[1,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -- $found; else _files; fi
}
compdef _llpass llpass
`,
	"fish": `complete -c llpass -a '(llpass completion -line (commandline -cp | string collect) 2>/dev/null)'
`,
}

var completionCommand = &command{
	name:    "completion",
	args:    "bash|zsh|fish",
	summary: "Print a script that makes a shell complete llpass's commands",
	help: `In ~/.bashrc or ~/.zshrc:    source <(llpass completion bash)   (or zsh)
In fish's config.fish:       llpass completion fish | source`,
}

// The command reads the table that holds it, which an initialiser cannot.
func init() { completionCommand.setup = setupCompletion }

func setupCompletion(fs *flag.FlagSet) action {
	line := fs.String("line", "", "print the ways to finish the last word of this command `line`")
	return func(_ context.Context, in *invocation) error {
		if *line != "" {
			for _, word := range complete(*line) {
				fmt.Fprintln(in.stdout, text.Printable(word))
			}
			return nil
		}
		if len(in.args) != 1 || completionScripts[in.args[0]] == "" {
			return usagef("name one shell: bash, zsh or fish")
		}
		_, err := io.WriteString(in.stdout, completionScripts[in.args[0]])
		return err
	}
}

// complete returns the words that could replace the last one of line. It starts
// no plugin: a key press should not run what a folder's configuration names.
func complete(line string) []string {
	words := strings.Fields(line + "\x00") // keeps an empty last word
	last := strings.TrimSuffix(words[len(words)-1], "\x00")
	done, choices := "", []string(nil)
	name, _, hasValue := strings.Cut(strings.TrimLeft(last, "-"), "=")
	switch {
	case len(words) < 2:
	case len(words) == 2, len(words) == 3 && words[1] == "help":
		for _, c := range commands() {
			if !c.hidden {
				choices = append(choices, c.name)
			}
		}
	case hasValue:
		done, choices = last[:strings.LastIndexAny(last, "=,")+1], flagValues(name)
	case strings.HasPrefix(last, "-"):
		done = strings.TrimSuffix(last, name)
		if i := slices.IndexFunc(commands(), func(c *command) bool { return c.name == words[1] }); i >= 0 {
			fs := flag.NewFlagSet("", flag.ContinueOnError)
			commands()[i].setup(fs)
			choices = flagNames(fs)
		}
	}
	var found []string
	for _, choice := range choices {
		if strings.HasPrefix(done+choice, last) {
			found = append(found, done+choice)
		}
	}
	return found
}

func flagValues(flag string) (values []string) {
	switch flag {
	case "passes", "print-before", "print-after", "pass-remarks", "pass-remarks-missed", "pass-remarks-analysis":
		for _, p := range bundled.Passes() {
			values = append(values, p.Name)
		}
	case "pipeline", "pipelines":
		if config, err := new(hostFlags).config(); err == nil {
			values = slices.Sorted(maps.Keys(config.Pipelines))
		}
	case "on-failure":
		values = []string{"skip", "stop"}
	}
	return values
}
