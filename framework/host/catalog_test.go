package host_test

import (
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/host"
)

func TestPassingOverABrokenPluginWarnsOnce(t *testing.T) {
	for mode, warnings := range map[string]int{"quit": 1, "sound": 0} {
		var shown strings.Builder
		h := newHost(t, host.Options{Config: declared(t, mode), Bundled: []string{testPlugin(t)}, PluginOutput: &shown})
		result := mustRun(t, h, request(t, sample, "halve,shift"))
		h.Close()
		const want = `passes such as "halve" come from plugin bundled, but may be in a plugin that failed: plugin bad: `
		if !result.Changed || strings.Count(shown.String(), "warning") != warnings || strings.Count(shown.String(), want) != warnings {
			t.Errorf("%s: changed %v, and showed %q", mode, result.Changed, shown.String())
		}
	}
}
