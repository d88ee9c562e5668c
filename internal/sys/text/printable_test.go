package text_test

import (
	"testing"

	"github.com/llpass/llpass/internal/sys/text"
)

func TestPrintable(t *testing.T) {
	const given = "föö \"文\"\x1b[2J\u009b\xff\u202e\r\n\tb\r"
	if got, want := text.Printable(given), `föö "文"\x1b[2J\u009b\xff\u202e\r\n\tb\r`; got != want {
		t.Errorf("Printable gives %s, want %s", got, want)
	}
	if got, want := text.PrintableLines(given), `föö "文"\x1b[2J\u009b\xff\u202e`+"\n\tb\\r"; got != want {
		t.Errorf("PrintableLines gives %q, want %q", got, want)
	}
}
