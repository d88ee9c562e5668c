// Package conform checks a plugin, in any language, against the protocol.
package conform

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/protocol/client"
	"github.com/llpass/llpass/internal/protocol/wire"
)

var (
	//go:embed samples/opaque.ll
	opaqueSample []byte
	//go:embed samples/typed.ll
	typedSample []byte
)

const defaultTimeout = 20 * time.Second

type checker struct {
	ctx    context.Context
	w      io.Writer
	name   string
	plugin pipeline.Plugin

	checks, failed int
}

// Check writes a line to w for each rule that it tries, and returns an error if
// the plugin breaks any.
func Check(ctx context.Context, w io.Writer, name string, plugin pipeline.Plugin) error {
	plugin.Timeout = cmp.Or(plugin.Timeout, defaultTimeout)
	c := &checker{ctx: ctx, w: w, name: name, plugin: plugin}
	var description *wire.Description
	started := c.direct("makes the handshake and describes itself", func(_ context.Context, p *client.Process) error {
		description = p.Description
		return nil
	})
	if started && c.report("names its passes and options as pipelines can spell them", checkDescription(description)) {
		first := description.Passes[0]
		c.direct("ends a stream that has no units", func(ctx context.Context, p *client.Process) error { return emptyStream(ctx, p, first) })
		c.direct("answers before the stream ends, and takes a message over 4 MiB", func(ctx context.Context, p *client.Process) error { return largeUnit(ctx, p, first) })
		c.direct("refuses a pass that it does not serve", unknownPass)
		c.direct("exits when its standard input closes", c.exitsWithHost)
		for _, pass := range description.Passes {
			c.checkPass(pass)
		}
	}
	if c.failed > 0 {
		return fmt.Errorf("plugin %s failed %d of %d checks", name, c.failed, c.checks)
	}
	return ctx.Err()
}

func (c *checker) report(rule string, err error) bool {
	if c.checks++; err == nil {
		fmt.Fprintf(c.w, "ok    %s\n", rule)
		return true
	}
	c.failed++
	fmt.Fprintf(c.w, "FAIL  %s\n      %s\n", rule, strings.ReplaceAll(strings.TrimSpace(err.Error()), "\n", "\n      "))
	return false
}

// direct tries a rule on a fresh process, with no host in between.
func (c *checker) direct(rule string, try func(context.Context, *client.Process) error) bool {
	spec := client.Spec{Command: append([]string{c.plugin.Command}, c.plugin.Args...), SHA256: c.plugin.SHA256, Timeout: c.plugin.Timeout}
	p, err := client.Start(c.ctx, spec)
	if e, ok := errors.AsType[*client.StartError](err); ok {
		err = fmt.Errorf("it %w\n%.2000s", e, e.Output)
	}
	if err == nil {
		ctx, cancel := context.WithTimeout(c.ctx, c.plugin.Timeout)
		defer cancel()
		err = try(ctx, p)
		if p.Stop(); err != nil {
			err = fmt.Errorf("%w\n%.2000s", err, p.TakeOutput())
		}
	}
	return c.report(rule, err)
}

func (c *checker) exitsWithHost(_ context.Context, p *client.Process) error {
	limit := min(c.plugin.Timeout, 5*time.Second)
	if p.CloseInput(); !p.AwaitExit(limit) {
		return fmt.Errorf("it was still running after %v, so it would outlive a host that is killed", limit)
	}
	return nil
}

func checkDescription(d *wire.Description) error {
	if len(d.Passes) == 0 {
		return errors.New("it has no passes")
	}
	taken := map[string]bool{"verify": true}
	for _, p := range d.Passes {
		for _, name := range append([]string{p.Name}, p.Aliases...) {
			if steps, _ := pipeline.Parse(name); len(steps) != 1 || steps[0].Pass != name || taken[name] {
				return fmt.Errorf("the pass name %q is malformed, reserved or used twice", name)
			}
			taken[name] = true
		}
		options := map[string]bool{}
		for _, o := range p.Options {
			if steps, _ := pipeline.Parse("p<" + o.Name + ">"); len(steps) != 1 || steps[0].Options[o.Name] == "" || options[o.Name] {
				return fmt.Errorf("the option name %q of %s is malformed or used twice", o.Name, p.Name)
			}
			options[o.Name] = true
			_, notInt := strconv.ParseInt(o.DefaultValue, 10, 64)
			if o.Kind == wire.OptionKind_OPTION_KIND_INT && notInt != nil ||
				o.Kind == wire.OptionKind_OPTION_KIND_BOOL && o.DefaultValue != "true" && o.DefaultValue != "false" {
				return fmt.Errorf("the default %q of option %s of %s does not fit its kind", o.DefaultValue, o.Name, p.Name)
			}
		}
	}
	return nil
}

func (c *checker) checkPass(p *wire.Pass) {
	plain := pipeline.Step{Pass: p.Name}
	want, err := c.optimise(plain, 1)
	if !c.report(p.Name+": gives valid IR, with opaque and typed pointers", err) {
		return
	}
	same := func(step pipeline.Step, jobs int) error {
		got, err := c.optimise(step, jobs)
		if err == nil && !bytes.Equal(got, want) {
			return errors.New("the output differs")
		}
		return err
	}
	c.report(p.Name+": gives the same bytes again, on several threads", same(plain, 4))
	if len(p.Options) > 0 {
		explicit := pipeline.Step{Pass: p.Name, Options: map[string]string{}}
		for _, o := range p.Options {
			explicit.Options[o.Name] = o.DefaultValue
		}
		c.report(p.Name+": has the defaults that it describes", same(explicit, 1))
	}
	c.direct(p.Name+": keeps a function that has an unknown instruction", func(ctx context.Context, process *client.Process) error {
		return unknownInstruction(ctx, process, p)
	})
}

// optimise takes the samples through a step in a real host, and returns the outputs joined.
func (c *checker) optimise(step pipeline.Step, jobs int) ([]byte, error) {
	h := host.New(host.Options{Config: &pipeline.Config{Plugins: map[string]pipeline.Plugin{c.name: c.plugin}}, Jobs: jobs})
	defer h.Close()
	var outputs []byte
	for _, sample := range [][]byte{opaqueSample, typedSample} {
		result, err := h.Run(c.ctx, host.Request{Name: "sample.ll", Text: sample, Steps: []pipeline.Step{step}, Remarks: true})
		if err != nil {
			return nil, err
		}
		outputs = append(append(outputs, result.Bytes()...), result.Printed...)
	}
	return outputs, nil
}
