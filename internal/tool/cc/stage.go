package cc

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/internal/protocol/client"
	passserver "github.com/llpass/llpass/internal/protocol/server"
	"github.com/llpass/llpass/internal/sys/proc"
	"github.com/llpass/llpass/internal/tool/inspect"
)

// StageCommand is the subcommand of llpass that calls [ServeStages].
const StageCommand = "stage"

// The answers to the hook.
const (
	unchanged = "="
	replaced  = "!"
)

// A server takes one module through the stages.
type server struct {
	*plan
	host     *host.Host
	exchange *os.File // holds the module
	stderr   io.Writer

	served    int
	request   host.Request // with the inspector's hooks, which count on from stage to stage
	inspector *inspect.Inspector
	remarks   []host.Remark
	warned    map[string]bool
}

// statusAgain makes the hook start llpass again, with the passes apart. Go exits with it on a fatal error.
const statusAgain = 2

// ServeStages answers the hook of one module until that closes the socket. The
// protocol is in hook/server.h, and stem names the plan.
//
// The bundled passes run in this process if they are given. Should they end it,
// nothing is lost: the compiler still has the module, and tries again without.
func ServeStages(ctx context.Context, stem string, bundled []*pass.Pass, stderr io.Writer) error {
	p, err := loadPlan(stem)
	if err != nil {
		return err
	}
	if p.Dir != "" {
		if err := os.Chdir(p.Dir); err != nil {
			return err
		}
	}
	if bundled != nil && !p.Host.Isolate {
		if err := makeResident(p.Host.Bundled, bundled); err != nil {
			return err
		}
	}
	s := &server{plan: p, request: host.Request{FromLLVM: true}, exchange: os.Stdout, stderr: stderr, warned: map[string]bool{}}
	defer func() {
		if s.host != nil {
			s.host.Close()
		}
	}()
	err = s.answer(ctx, proc.Polled(os.Stdin))
	if ctx.Err() != nil { // the compiler has had the signal too, and needs no message
		return ExitError(proc.StatusInterrupted)
	}
	return err
}

// maxStack makes endless recursion in a pass fail quickly, as it does in a plugin.
const maxStack = 128 << 20

func makeResident(command []string, passes []*pass.Pass) error {
	served, err := passserver.NewServer(passes)
	if err != nil {
		return err
	}
	debug.SetMaxStack(maxStack)
	client.SetOwn(&client.Own{Command: command, Server: served, OnHang: func() { proc.Exit(statusAgain) }})
	return nil
}

func (s *server) answer(ctx context.Context, socket io.ReadWriter) error {
	// The socket also closes when the compiler is killed, which must end a stage that is under way.
	ctx, cancel := context.WithCancel(ctx)
	requests := make(chan [2]byte, len(stageNames))
	go func() {
		defer cancel()
		for {
			var request [2]byte
			if _, err := io.ReadFull(socket, request[:]); err != nil {
				return
			}
			requests <- request
		}
	}()
	for {
		select {
		case <-ctx.Done():
			return nil
		case request := <-requests:
			stage := slices.IndexFunc(stageNames[:], func(name string) bool { return name[0] == request[0] })
			if stage < 0 {
				return fmt.Errorf("the hook asked for the unknown stage %q", request[0])
			}
			answer, err := s.serve(ctx, stage, int(request[1]-'0'))
			if err == nil {
				_, err = io.WriteString(socket, answer)
			}
			if err != nil && ctx.Err() == nil {
				return err
			}
		}
	}
}

func (s *server) serve(ctx context.Context, stage, level int) (answer string, err error) {
	text, err := s.receive()
	if err != nil {
		return "", err
	}
	if s.KeepIn != "" {
		if err := keep(s.KeepIn, s.served, stage, level, text); err != nil {
			return "", err
		}
	}
	s.served++
	mustReplace := s.AlwaysReplace
	if s.FlagsAreKept && s.served == 1 {
		text, mustReplace = withoutOwnFlags(text), true
	}

	source := sourceOf(text)
	s.request.FromLLVM = level > 0 // at -O0 every function is read, to warn that it is optnone
	result, err := s.run(ctx, source, stage, text)
	if err != nil {
		return "", fmt.Errorf("%s: %w", source, err)
	}
	if err := s.report(result, text, level); err != nil {
		return "", err
	}
	if !result.Changed && !mustReplace {
		return unchanged, nil
	}
	return replaced, s.send(result.Bytes())
}

func (s *server) receive() ([]byte, error) {
	size, err := s.exchange.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	text := make([]byte, size)
	if _, err := s.exchange.ReadAt(text, 0); err != nil {
		return nil, err
	}
	return keepLocalUseLists(text), nil
}

func (s *server) send(text []byte) error {
	text = keepLocalUseLists(text) // an llvm step prints its own
	if _, err := s.exchange.WriteAt(text, 0); err != nil {
		return err
	}
	return s.exchange.Truncate(int64(len(text)))
}

func (s *server) run(ctx context.Context, source string, stage int, text []byte) (*host.Result, error) {
	s.request.Name = fmt.Sprintf("the IR of %s at %s", source, stageNames[stage])
	s.request.Text, s.request.Steps = text, s.Stages[stage]
	if s.host == nil {
		s.startHost(len(text))
		settings, err := s.inspectSettings()
		if err != nil {
			return nil, err
		}
		s.inspector, err = inspect.Attach(ctx, s.host, &s.request, settings, s.stderr)
		if err != nil {
			return nil, err
		}
		s.request.Remarks = s.request.Remarks || s.RemarksFile != ""
	}
	return s.host.Run(ctx, s.request)
}

// bytesPerJob is the size of IR that is worth another thread. A build keeps the
// cores busy anyway, and on a small module threads cost more than they do.
const bytesPerJob = 1 << 20

func (s *server) startHost(moduleSize int) {
	_ = os.Unsetenv("GOMAXPROCS") // the hook's, which plugins should not get
	if s.Host.Jobs == 0 {
		s.Host.Jobs = min(1+moduleSize/bytesPerJob, runtime.NumCPU())
	}
	runtime.GOMAXPROCS(min(s.Host.Jobs, runtime.NumCPU()))
	s.host = s.newHost(s.stderr)
}

func (s *server) report(result *host.Result, text []byte, level int) error {
	// The host's advice on optnone is for those who make IR by hand. Above -O0 the source has asked for it.
	said := slices.DeleteFunc(result.Warnings, func(warning string) bool { return strings.Contains(warning, "because they are optnone") })
	if level == 0 && s.Named && !result.Changed && bytes.Contains(text, []byte(" optnone ")) {
		said = append(said, sourceOf(text)+" is compiled without optimisation, so passes skip its functions; try -O2")
	}
	var warnings []string
	for _, warning := range said {
		if !s.warned[warning] {
			s.warned[warning] = true
			warnings = append(warnings, warning)
		}
	}
	result.Warnings = warnings
	if err := s.inspector.Report(result); err != nil || s.RemarksFile == "" {
		return err
	}
	s.remarks = append(s.remarks, result.Remarks...)
	var yaml bytes.Buffer
	s.inspector.WriteRemarks(&yaml, s.remarks)
	return s.saveRemarks(text, yaml.Bytes())
}
