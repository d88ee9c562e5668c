package text

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-isatty"
)

// IsTerminal reports whether w is a terminal that understands escape sequences.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && isatty.IsTerminal(file.Fd()) && os.Getenv("TERM") != "dumb"
}

// A Bar is safe for concurrent use. A nil Bar shows nothing.
type Bar struct {
	mu    sync.Mutex
	w     io.Writer
	label string
	drawn time.Time
}

// NewBar returns a Bar on w, or nil if w is no terminal.
func NewBar(w io.Writer) *Bar {
	if !IsTerminal(w) {
		return nil
	}
	return &Bar{w: w}
}

// Set shows that done of total parts are finished.
func (b *Bar) Set(label string, done, total int) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if label == b.label && done < total && time.Since(b.drawn) < 50*time.Millisecond {
		return
	}
	b.label, b.drawn = label, time.Now()
	const width = 24
	full := min(width, width*done/max(total, 1))
	fmt.Fprintf(b.w, "\r%s%s %d/%d %.40s\x1b[K", strings.Repeat("█", full), strings.Repeat("░", width-full), done, total, label)
}

// Clear removes the bar, to make room for other output.
func (b *Bar) Clear() {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.label = ""
	fmt.Fprint(b.w, "\r\x1b[K")
}
