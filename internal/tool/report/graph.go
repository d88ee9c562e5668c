package report

import (
	"context"
	"encoding/base64"
	"fmt"
	"html/template"
	"os/exec"
	"strings"
	"time"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/sys/proc"
	"github.com/llpass/llpass/internal/sys/text"
)

// Past these, Graphviz is too slow or its picture too dense to help.
const (
	mostBlocks   = 400
	graphTimeout = 30 * time.Second
)

// draw returns the control-flow graph as an image, or why it cannot. The blocks
// that old lacks stand out, unless old is nil.
func draw(ctx context.Context, f *ir.Func, old map[string]bool) (image template.URL, whyNot string) {
	dot, err := exec.LookPath("dot")
	if err != nil {
		return "", "Install Graphviz to see the control-flow graph."
	}
	graph, blocks := dotGraph(f, old)
	if blocks > mostBlocks {
		return "", fmt.Sprintf("The control-flow graph has over %d blocks, too many to draw.", mostBlocks)
	}
	ctx, cancel := context.WithTimeout(ctx, graphTimeout)
	defer cancel()
	cmd := proc.Command(ctx, dot, "-Tsvg")
	cmd.Stdin = strings.NewReader(graph)
	svg, err := cmd.Output()
	if err != nil {
		return "", fmt.Sprintf("Graphviz could not draw the control-flow graph: %v.", err)
	}
	// As an image, it can run no script and load nothing.
	return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg)), ""
}

func dotGraph(f *ir.Func, old map[string]bool) (graph string, blocks int) {
	var g strings.Builder
	g.WriteString(`digraph cfg {
	graph [bgcolor=transparent, nodesep=0.2, ranksep=0.25]
	node [shape=box, style="rounded,filled", fillcolor="#f3f5f8", color="#8a94a3", fontname=Helvetica, fontsize=10, height=0.25, width=0.4]
	edge [color="#8a94a3", arrowsize=0.6]
`)
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`)
	dominators := f.Dominators()
	for b := range f.Blocks() {
		blocks++
		fill := ""
		if old != nil && !old[b.String()] {
			fill = `, fillcolor="#c9f0d4"`
		}
		name := text.Printable(strings.TrimPrefix(b.String(), "%"))
		fmt.Fprintf(&g, "\tb%d [label=\"%s\"%s]\n", b.ID(), escape.Replace(fmt.Sprintf("%.60s", name)), fill)
		drawn := map[*ir.Block]bool{}
		for to := range b.Succs() {
			style := ""
			if dominators.Dominates(to, b) {
				style = ` [style=dashed, color="#d9822b"]`
			}
			if !drawn[to] {
				fmt.Fprintf(&g, "\tb%d -> b%d%s\n", b.ID(), to.ID(), style)
			}
			drawn[to] = true
		}
	}
	return g.String() + "}\n", blocks
}
