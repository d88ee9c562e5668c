// Testplugin is a plugin for the host's tests, with passes that behave and
// passes that do not. Its first argument, if any, is "pipe", to serve them as
// llpass serves itself, or chooses a way to break the protocol.
package main

import (
	"errors"
	"fmt"
	"math/bits"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/plugin"
	"github.com/llpass/llpass/internal/protocol/server"
)

func main() {
	passes := []*pass.Pass{shift, halve, count, shiftAll, misbehave, misbehaveAll}
	if len(os.Args) > 1 && os.Args[1] == "pipe" {
		if err := server.ServePipe(passes); err != nil {
			panic(err)
		}
		return
	}
	if len(os.Args) > 1 {
		breakProtocol(os.Args[1])
	}
	plugin.Serve(passes...)
}

var (
	limit = pass.Int("limit", 63, "the widest shift to make").Tunable()
	quiet = pass.Bool("quiet", false, "make no remarks")
)

var shift = &pass.Pass{
	Name: "udiv-shift", Aliases: []string{"shift"}, Doc: "turn udiv by a power of two into lshr", Options: []pass.Option{limit, quiet},
	Func: func(c *pass.Context, f *ir.Func) error {
		for v := range f.Instrs() {
			if v.Op() != ir.UDiv {
				continue
			}
			n, _ := v.Arg(1).Uint64()
			if bits.OnesCount64(n) != 1 || bits.TrailingZeros64(n) > limit.Get(c) {
				c.Missed(v, "division by %d isn't a shift", n)
				continue
			}
			if !quiet.Get(c) {
				c.Named("Shifted").Applied(v, "division by %d became a shift", n)
			}
			c.Count("shifts", 1)
			b := ir.Before(v)
			v.Replace(b.LShr(v.Arg(0), b.Int(v.Type(), int64(bits.TrailingZeros64(n)))))
		}
		return nil
	},
}

// halve needs several turns of a repeat to finish.
var halve = &pass.Pass{
	Name: "halve", Doc: "halve each even divisor once",
	Func: func(c *pass.Context, f *ir.Func) error {
		c.Count("runs", 1)
		for v := range f.Instrs() {
			if v.Op() != ir.UDiv {
				continue
			}
			if n, ok := v.Arg(1).Uint64(); ok && n%2 == 0 {
				v.SetArg(1, ir.Before(v).Int(v.Type(), int64(n/2)))
			}
		}
		return nil
	},
}

var count = &pass.Pass{
	Name: "print<count>", Doc: "print each function's name and size", Required: true,
	Func: func(c *pass.Context, f *ir.Func) error {
		n := 0
		for range f.Instrs() {
			n++
		}
		c.Printf("%s %d\n", f.Name(), n)
		return nil
	},
}

var shiftAll = &pass.Pass{
	Name: "shift-all", Doc: "run udiv-shift as a module pass", Options: shift.Options,
	Module: func(c *pass.Context, m *ir.Module) error {
		for f := range m.Funcs() {
			if err := shift.Func(c, f); err != nil {
				return err
			}
		}
		return nil
	},
}

var (
	how = pass.String("how", "behave", "what to do wrong",
		"behave", "error", "panic", "thread-panic", "exit0", "exit3", "kill", "loop", "freeze", "overflow", "flood", "print", "invalid", "child", "once", "slow")
	marker = pass.String("file", "", "a file in which to leave process ids, or a mark")
)

var misbehave = &pass.Pass{
	Name: "misbehave", Doc: "go wrong in functions whose names start with victim", Options: []pass.Option{how, marker},
	Func: func(c *pass.Context, f *ir.Func) error {
		if !strings.HasPrefix(f.Name(), "victim") {
			return nil
		}
		return goWrong(how.Get(c), marker.Get(c), f)
	},
}

var misbehaveAll = &pass.Pass{
	Name: "misbehave-all", Doc: "print a line, and run misbehave as a module pass", Options: misbehave.Options,
	Module: func(c *pass.Context, m *ir.Module) error {
		c.Printf("%s\n", how.Get(c))
		if victim := m.Func("victim"); victim != nil {
			return misbehave.Func(c, victim)
		}
		return nil
	},
}

func goWrong(how, file string, f *ir.Func) error {
	self, _ := os.FindProcess(os.Getpid())
	_, unmarked := os.Stat(file)
	if file != "" {
		if err := os.WriteFile(file, fmt.Appendln(nil, self.Pid), 0o666); err != nil {
			return err
		}
	}
	switch how {
	case "error":
		return errors.New("out of ideas")
	case "panic":
		panic("boom")
	case "thread-panic":
		go panic("boom elsewhere")
		time.Sleep(time.Hour)
	case "slow":
		time.Sleep(150 * time.Millisecond)
	case "exit0":
		os.Exit(0)
	case "exit3":
		fmt.Fprintln(os.Stderr, "last words")
		os.Exit(3)
	case "once":
		if unmarked != nil {
			os.Exit(3)
		}
	case "kill":
		_ = self.Kill()
		time.Sleep(time.Hour)
	case "loop":
		spin()
	case "freeze":
		_ = exec.Command("sh", "-c", fmt.Sprint("kill -STOP ", self.Pid)).Run()
		time.Sleep(time.Hour)
	case "overflow":
		recurse(0)
	case "flood":
		for line := strings.Repeat("x", 300<<10); ; {
			fmt.Println(line)
		}
	case "print":
		fmt.Println("hello from", f.Name())
	case "invalid":
		for v := range f.Instrs() {
			v.SetArg(0, v)
			break
		}
	case "child":
		child := exec.Command("sleep", "1000")
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		if err := child.Start(); err != nil {
			return err
		}
		return os.WriteFile(file, fmt.Appendln(nil, self.Pid, child.Process.Pid), 0o666)
	}
	return nil
}

//go:noinline
func spin() {
	for n := 1; n != 0; n += 2 {
		continue
	}
}

func recurse(n int) int {
	var frame [1000]int
	if frame[n%len(frame)] = n; n < 0 {
		return 0
	}
	return recurse(n+1) + frame[(n+1)%len(frame)]
}
