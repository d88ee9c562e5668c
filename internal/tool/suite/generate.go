package suite

import (
	"bytes"
	"fmt"
	"strings"
)

// A generator writes the inputs of the published projects. They must never
// change, or results could not be compared with those of earlier releases.
type generator struct {
	bytes.Buffer
	state uint64
	words [3000]string
}

// generated returns a project's input of about size bytes. The training input is half as long, and has other words.
func generated(write func(g *generator, size int), size int) func(training bool) []byte {
	return func(training bool) []byte {
		seed, length := uint64(1), size
		if training {
			seed, length = 2, size/2
		}
		g := newGenerator(seed)
		write(g, length)
		return g.Bytes()
	}
}

func newGenerator(seed uint64) *generator {
	const byFrequency = "etaoinshrdlcumwfgypbvkjxqz"
	g := &generator{state: seed}
	for i := range g.words {
		letters := make([]byte, 2+g.below(8))
		for j := range letters {
			letters[j] = byFrequency[g.below(g.below(26)+1)]
		}
		g.words[i] = string(letters)
	}
	return g
}

// below returns a number from 0 to n-1, from Knuth's linear congruential generator.
func (g *generator) below(n int) int {
	g.state = g.state*6364136223846793005 + 1442695040888963407
	return int(g.state>>33) % n
}

// word favours a few words, as a language does.
func (g *generator) word() string { return g.words[g.below(g.below(g.below(len(g.words))+1)+1)] }

// phrase returns n+1 words.
func (g *generator) phrase(n int) string {
	words := make([]string, n+1)
	for i := range words {
		words[i] = g.word()
	}
	return strings.Join(words, " ")
}

// text writes prose, mixed with lines of a log.
func (g *generator) text(size int) {
	for g.Len() < size {
		if g.below(5) == 0 {
			fmt.Fprintf(g, "%08d level=%s id=%04x path=/%s/%s status=200\n", g.below(100000), g.words[g.below(4)], g.below(65536), g.words[g.below(9)], g.word())
			continue
		}
		g.WriteString(g.phrase(4 + g.below(14)))
		g.WriteString([]string{".\n", ". ", ". "}[g.below(3)])
	}
}

func (g *generator) phrases(size int) {
	for g.Len() < size {
		fmt.Fprintln(g, g.phrase(4+g.below(10)))
	}
}

func (g *generator) numbers(size int) {
	for g.Len() < size {
		fmt.Fprintf(g, "%d.%de%d\n", g.below(1000), g.below(1<<(1+g.below(30))), g.below(40)-20)
	}
}

func (g *generator) xml(size int) {
	g.WriteString("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<root>\n")
	for g.Len() < size {
		g.element(1)
	}
	g.WriteString("</root>\n")
}

func (g *generator) element(depth int) {
	tag := g.words[g.below(40)]
	fmt.Fprintf(g, "%*s<%s", depth, "", tag)
	for n := g.below(4); n > 0; n-- {
		fmt.Fprintf(g, ` %s%d="%s"`, g.words[40+g.below(20)], n, g.phrase(g.below(2)))
	}
	if g.below(8) == 0 {
		g.WriteString("/>\n")
		return
	}
	g.WriteString(">")
	if depth < 5 && g.below(5) < 2 {
		g.WriteString("\n")
		for range 1 + g.below(4) {
			g.element(depth + 1)
		}
	} else {
		g.characters()
	}
	fmt.Fprintf(g, "</%s>\n", tag)
}

func (g *generator) characters() {
	g.WriteString(g.phrase(g.below(12)))
	switch g.below(16) {
	case 0:
		g.WriteString(" &amp; &#233; ")
	case 1:
		fmt.Fprintf(g, "<!-- %s -->", g.word())
	case 2:
		fmt.Fprintf(g, "<![CDATA[ <%s> ]]>", g.word())
	case 3:
		g.WriteString(" café €")
	}
}

func (g *generator) yaml(size int) {
	for g.Len() < size {
		g.WriteString("-\n")
		g.mapping(1)
	}
}

func (g *generator) mapping(depth int) {
	kinds := 8
	if depth >= 4 {
		kinds = 6 // all but nested mappings
	}
	for n := 1 + g.below(5); n > 0; n-- {
		fmt.Fprintf(g, "%*s%s%d:", 2*depth, "", g.word(), n)
		switch g.below(kinds) {
		case 0:
			fmt.Fprintf(g, " %d\n", g.below(100000))
		case 1:
			fmt.Fprintf(g, " \"%s\\n\"\n", g.phrase(g.below(6)))
		case 2:
			fmt.Fprintf(g, " [%s, %d, {a: b}]\n", g.word(), g.below(99))
		case 3:
			fmt.Fprintf(g, " |\n%*s%s\n", 2*depth+2, "", g.phrase(8))
		case 4, 5:
			fmt.Fprintf(g, " %s\n", g.phrase(g.below(5)))
		default:
			g.WriteString("\n")
			g.mapping(depth + 1)
		}
	}
}
