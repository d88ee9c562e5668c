package report

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"html"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/testing/testenv"
	"github.com/llpass/llpass/internal/tool/results"
	"github.com/llpass/llpass/internal/tool/tune"
)

// markup is a name that would add an element to a page that did not escape it.
const markup = `</title></pre><marquee>&amp;`

const module = `define i32 @"` + markup + `"(i32 %0) {
  %2 = alloca i32
  store i32 %0, ptr %2
  br label %"\22]` + markup + `\5C"

"\22]` + markup + `\5C":
  %3 = load i32, ptr %2
  %4 = udiv i32 %3, 7
  %5 = add i32 %4, 1
  ret i32 %5
}
`

func follow(t *testing.T, function string) (*Trace, error) {
	h := host.New(host.Options{Bundled: []string{testenv.Llpass(t), "serve"}, Plugins: []string{testenv.Build(t, "./internal/testing/testplugin")}})
	defer h.Close()
	return Follow(t.Context(), h, markup, []byte(module), []pipeline.Step{{Pass: "mem2reg"}, {Pass: "udiv-shift"}, {Pass: "dce"}}, function)
}

func samplePage(t *testing.T) *Page {
	sets := []*results.Set{{Label: "none", Config: map[string]string{"counter": markup}}, {Label: markup}}
	sets[1].Config = sets[0].Config
	for i, set := range sets {
		for _, program := range []string{"sort", markup} {
			set.Add(program, results.Executed, 1000/float64(i+1))
			for sample := range 10 {
				set.Add(program, results.CompileTime, float64(100*(i+1)+sample))
			}
		}
		set.Add("sort", results.SizeInsts, 0)
	}
	comparison, err := results.Compare(sets)
	if err != nil {
		t.Fatal(err)
	}
	trace, err := follow(t, markup)
	if err != nil {
		t.Fatal(err)
	}
	return &Page{Title: markup, Comparison: comparison, Trace: trace, Tuning: &tune.History{Objective: "instructions", Trials: []tune.Trial{
		{Steps: "a", Score: 1}, {Steps: "b", Rejected: markup}, {Steps: markup, Score: 0.9}, {Steps: "c", Score: 40},
	}}}
}

func TestFollow(t *testing.T) {
	trace, err := follow(t, "@"+markup)
	if err != nil {
		t.Fatal(err)
	}
	input, promoted, declined, idle := trace.Steps[0], trace.Steps[1], trace.Steps[2], trace.Steps[3]
	if input.Instructions != 7 || input.Blocks != 2 || promoted.Instructions != 4 {
		t.Errorf("sizes: %+v then %+v", input, promoted)
	}
	// The add and the ret would differ too if they were renumbered.
	if promoted.Added != 1 || promoted.Removed != 4 || trace.Largest() != 1 {
		t.Errorf("mem2reg: %+v", promoted.Lines)
	}
	if len(declined.Lines) != 0 || len(declined.Remarks) != 1 || idle.Name != "dce" || len(idle.Lines) != 0 {
		t.Errorf("steps that change nothing: %+v, %+v", declined, idle)
	}
	if _, err := follow(t, "marquee"); err == nil || !strings.Contains(err.Error(), "did you mean") {
		t.Errorf("an unknown function: %v", err)
	}
}

func TestGraphKeepsNamesAsText(t *testing.T) {
	testenv.Tool(t, "dot")
	step := samplePage(t).Trace.Steps[0]
	_, encoded, _ := strings.Cut(string(step.Graph), ",")
	var text strings.Builder
	for decoder := xml.NewDecoder(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded))); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if chars, ok := token.(xml.CharData); ok {
			text.Write(chars)
		}
	}
	if !strings.Contains(text.String(), markup) {
		t.Errorf("%s: no block's name in %q", step.NoGraph, &text)
	}
}

func TestChartsAreToScale(t *testing.T) {
	page := samplePage(t)
	halved, doubled := newBarChart(page.Comparison.Tables[0]), newBarChart(page.Comparison.Tables[2])
	if b := halved.Bars[0]; len(halved.Bars) != 3 || round(b.X+b.Width) != halved.Zero || b.Width < 200 || b.High != 0 || b.Text != "-50.00%" {
		t.Errorf("halved: %+v", halved)
	}
	if b := doubled.Bars[0]; b.X != doubled.Zero || b.Low >= b.X+b.Width || b.High <= b.X+b.Width || len(doubled.Bands) != 2 {
		t.Errorf("doubled: %+v", doubled)
	}
	tuning := newTuningChart(page.Tuning)
	if d := tuning.Dots; tuning.Best.Score != 0.9 || tuning.Rejected != 1 || d[2].Y <= d[0].Y || d[3].Y >= d[0].Y || d[3].Y < 0 {
		t.Errorf("tuning: %+v", tuning)
	}
}

func TestInChromium(t *testing.T) {
	chromium, dir := testenv.Tool(t, "chromium"), t.TempDir()
	var page bytes.Buffer
	if err := samplePage(t).Write(&page); err != nil {
		t.Fatal(err)
	}
	path, screenshot := filepath.Join(dir, "report.html"), filepath.Join(dir, "report.png")
	if err := os.WriteFile(path, page.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	browse := func(action string) string {
		args := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
			"--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + filepath.Join(dir, "profile"), "--window-size=1300,1000", action, "file://" + path}
		if os.Geteuid() == 0 {
			args = append(args, "--no-sandbox") // it refuses to start as root otherwise
		}
		out, err := exec.CommandContext(t.Context(), chromium, args...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(out)
	}

	dom := browse("--dump-dom")
	if bad := regexp.MustCompile(`<marquee|<script|NaN|Inf\b|ZgotmplZ|(?:src|href)="[^d]`).FindString(dom); bad != "" {
		t.Errorf("the page has %q", bad)
	}
	for _, want := range []string{"<h1>" + html.EscapeString(markup), "executed instructions -50.00%", `class="interval"`,
		"4 trials, 1 rejected", `<span class="removed">  store i32`, "division by 7 isn't a shift"} {
		if !strings.Contains(dom, want) {
			t.Errorf("the page lacks %q", want)
		}
	}

	browse("--screenshot=" + screenshot)
	file, err := os.Open(screenshot)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	picture, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	barPixels := 0
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, g, b, _ := picture.At(x, y).RGBA(); r>>8 == 0x2f && g>>8 == 0x74 && b>>8 == 0xd0 {
				barPixels++
			}
		}
	}
	if barPixels < 5000 {
		t.Errorf("only %d pixels have the colour of the bars", barPixels)
	}
}

func TestTuningShowsWhatEachChoiceGave(t *testing.T) {
	var page strings.Builder
	history := &tune.History{Trials: []tune.Trial{{Score: 1}}, Gains: []tune.Gain{{Choice: "no-peeling", Where: "<b>.c", Ratio: 0.95}}}
	if err := (&Page{Tuning: history}).Write(&page); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(page.String(), "no-peeling in &lt;b&gt;.c</td><td>-5.00%") {
		t.Errorf("got %s", &page)
	}
}
