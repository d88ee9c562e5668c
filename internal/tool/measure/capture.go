package measure

import (
	"bytes"
	"crypto/sha256"
	"hash"
	"regexp"
	"slices"
	"strings"
)

// How many bytes are kept of a program's output, and of its messages.
const outputLimit, stderrLimit = 256 << 10, 4 << 10

// Output stands for what a program printed.
type Output struct {
	Head []byte
	Sum  [sha256.Size]byte
}

// A capture keeps the start of what is written to it, and a digest of all.
// Lines that match a mask are all made the same.
type capture struct {
	head   []byte
	limit  int
	digest hash.Hash
	masks  []*regexp.Regexp
	lines  lineBuffer
}

// newCapture takes masks that the suite's loader has checked.
func newCapture(limit int, masks []string) *capture {
	c := &capture{limit: limit, digest: sha256.New()}
	for _, mask := range masks {
		c.masks = append(c.masks, regexp.MustCompile(mask))
	}
	return c
}

func (c *capture) Write(data []byte) (int, error) {
	if c.masks == nil {
		c.keep(data)
	} else {
		c.lines.split(data, c.keepLine)
	}
	return len(data), nil
}

func (c *capture) keepLine(line []byte) {
	text := bytes.TrimRight(line, "\r\n")
	if slices.ContainsFunc(c.masks, func(mask *regexp.Regexp) bool { return mask.Match(text) }) {
		line = []byte("(masked)\n")
	}
	c.keep(line)
}

func (c *capture) keep(data []byte) {
	c.head = append(c.head, data[:min(len(data), c.limit-len(c.head))]...)
	c.digest.Write(data)
}

// output ends the capture.
func (c *capture) output() Output {
	if len(c.lines.partial) > 0 {
		c.keepLine(c.lines.partial)
	}
	return Output{c.head, [sha256.Size]byte(c.digest.Sum(nil))}
}

// A lineBuffer cuts a stream into lines, the same however it arrives. A line
// of more than maxLine bytes counts as several.
type lineBuffer struct{ partial []byte }

const maxLine = 1 << 20

func (b *lineBuffer) split(data []byte, line func([]byte)) {
	for len(data) > 0 {
		n := min(len(data), maxLine-len(b.partial))
		end := bytes.IndexByte(data[:n], '\n')
		if end >= 0 {
			n = end + 1
		}
		b.partial = append(b.partial, data[:n]...)
		data = data[n:]
		if end >= 0 || len(b.partial) == maxLine {
			line(b.partial)
			b.partial = b.partial[:0]
		}
	}
}

// A tail keeps the last stderrLimit bytes that are written to it.
type tail struct{ last []byte }

func (t *tail) Write(data []byte) (int, error) {
	t.last = append(t.last, data...)
	t.last = t.last[max(0, len(t.last)-stderrLimit):]
	return len(data), nil
}

// A buildLog keeps the end of what a build prints, and llpass's warnings from all of it.
type buildLog struct {
	tail
	lines    lineBuffer
	warnings []string
}

func (l *buildLog) Write(data []byte) (int, error) {
	const most = 10
	l.lines.split(data, func(line []byte) {
		_, warning, found := strings.Cut(strings.TrimSpace(string(line)), "llpass: warning: ")
		if found && len(l.warnings) < most && !slices.Contains(l.warnings, warning) {
			l.warnings = append(l.warnings, warning)
		}
	})
	return l.tail.Write(data)
}
