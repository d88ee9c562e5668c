package main

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/llpass/llpass/internal/source"
)

// mayHaveChecks cheaply rules out nearly every module that is no FileCheck test.
func mayHaveChecks(module []byte) bool {
	return bytes.Contains(module, []byte("CHECK")) || bytes.Contains(module, []byte("-check-prefix"))
}

// hasChecks reports whether a comment in module is a directive of FileCheck, which would match itself.
func hasChecks(module []byte) bool {
	var comments []byte
	for start, end := range source.Comments(module) {
		comments = append(comments, module[start:end]...)
		comments = append(comments, '\n')
	}
	prefixes := map[string]bool{"CHECK": true}
	for _, named := range regexp.MustCompile(`-check-prefix(?:es)?[= ]+['"]?([\w,-]+)`).FindAllSubmatch(comments, -1) {
		for prefix := range strings.SplitSeq(string(named[1]), ",") {
			prefixes[prefix] = true
		}
	}
	directive := regexp.MustCompile(`([\w-]+?)(?:-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\d+))?(?:\{LITERAL\})?:`)
	for _, found := range directive.FindAllSubmatch(comments, -1) {
		// A prefix such as CHECK-X86 is often chosen outside the file.
		if prefix := string(found[1]); prefixes[prefix] || strings.HasPrefix(prefix, "CHECK-") {
			return true
		}
	}
	return false
}
