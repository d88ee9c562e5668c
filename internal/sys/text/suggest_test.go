package text

import "testing"

func TestNearest(t *testing.T) {
	names := []string{"simplifycfg", "dce", "irce", "dfa-jump-threading", "max"}
	for name, want := range map[string]string{
		"simplifycgf": "simplifycfg",
		"SimplifyCFG": "simplifycfg",
		"dfa":         "dfa-jump-threading",
		"maxx":        "max",
		"dec":         "dce",
		"inline":      "",
		"":            "",
	} {
		if got := Nearest(name, names); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
		}
	}
}
