package cc

import (
	"strings"
	"unicode"

	"github.com/llpass/llpass/internal/sys/files"
)

// expandResponseFiles puts the words of each @FILE and --config=FILE in its place.
func expandResponseFiles(args []string, depth int) []string {
	const maxDepth = 4 // a file may name itself
	var all []string
	for i, arg := range args {
		path, named := strings.CutPrefix(arg, "@")
		if !named {
			path, named = strings.CutPrefix(arg, "--config=")
		}
		named = named || i > 0 && args[i-1] == "--config"
		if !named || depth == maxDepth || !files.IsRegular(path) {
			all = append(all, arg)
			continue
		}
		text, _ := files.Read(path, maxSideFile) // the compiler reports a failure
		all = append(all, expandResponseFiles(splitWords(string(text)), depth+1)...)
	}
	return all
}

// maxSideFile is the size of the largest response file, or other file of a build's, that is read.
const maxSideFile = 256 << 20

// splitWords reads a response file as clang does outside Windows.
func splitWords(text string) []string {
	var words []string
	var word []byte
	var quote byte
	text = strings.TrimPrefix(text, "\ufeff") + "\n"
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && text[i+1] != '\n':
			i++
			word = append(word, text[i])
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 || c > unicode.MaxASCII || !unicode.IsSpace(rune(c)):
			word = append(word, c)
		case len(word) > 0:
			words, word = append(words, string(word)), nil
		}
	}
	return words
}
