package host

import (
	"fmt"
	"slices"
	"strings"
)

// passFrame is in the name of the function that calls each pass of a Go plugin.
const passFrame = "/framework/pass."

// excerpt shortens what a plugin printed to what helps: of a Go program's
// stacks it keeps those inside a pass, and of long text the start and the end.
func excerpt(text string) string {
	const head, tail, width = 40, 20, 300
	idle := func(paragraph string) bool {
		return strings.HasPrefix(paragraph, "goroutine ") && !strings.Contains(paragraph, passFrame) ||
			strings.HasPrefix(paragraph, "runtime stack:") || strings.HasPrefix(paragraph, "rax ") || strings.HasPrefix(paragraph, "r0 ")
	}
	paragraphs := strings.Split(strings.Trim(text, "\n"), "\n\n")
	if strings.Contains(text, passFrame) {
		paragraphs = slices.DeleteFunc(paragraphs, idle)
	}
	lines := strings.Split(strings.Join(paragraphs, "\n"), "\n")
	if len(lines) > head+tail {
		lines = slices.Concat(lines[:head], []string{fmt.Sprintf("... %d lines ...", len(lines)-head-tail)}, lines[len(lines)-tail:])
	}
	for i, line := range lines {
		if len(line) > width {
			lines[i] = line[:width] + "..."
		}
	}
	return strings.Join(lines, "\n")
}

// lateExcerpt is excerpt for a plugin that ran out of time. Of the dump with
// which a Go program answers SIGQUIT, it keeps only where the pass was.
func lateExcerpt(text string) string {
	const mostFrames = 8
	printed, dump, _ := strings.Cut(text, "SIGQUIT: quit\n")
	kept := []string{excerpt(printed)}
	for stack := range strings.SplitSeq(dump, "\n\n") {
		inPass, _, ok := strings.Cut(stack, passFrame)
		if !ok {
			continue
		}
		// A frame is a call on one line, and its position on the next.
		lines := strings.Split(inPass, "\n")
		for i := 1; i < len(lines) && len(kept) <= mostFrames; i++ {
			call := lines[i-1]
			position, isFrame := strings.CutPrefix(lines[i], "\t")
			if isFrame && !strings.HasPrefix(call, "runtime.") {
				position, _, _ = strings.Cut(position, " +0x")
				name := call[:max(strings.LastIndexByte(call, '('), 0)]
				kept = append(kept, fmt.Sprintf("in %s (%s)", name[strings.LastIndexByte(name, '/')+1:], position))
			}
		}
		break
	}
	return strings.TrimPrefix(strings.Join(kept, "\n"), "\n")
}
