package source

import "strings"

// MayHaveCycle reports whether a function, laid out as LLVM prints it, may jump
// to a block that is not further down. It is many times faster than parsing.
func MayHaveCycle(function []byte) bool {
	const mention = "label %"
	seen := map[string]bool{}
	for block := range strings.SplitSeq(asString(function), "\n\n") {
		if end := SkipName(block, 0); end > 0 {
			seen[block[:end]] = true
		}
		for _, rest, found := strings.Cut(block, mention); found; _, rest, found = strings.Cut(rest, mention) {
			if end := SkipName(rest, 0); end < 0 || seen[rest[:end]] {
				return true
			}
		}
	}
	return false
}
