package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func processEnded(pid string) bool {
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	return err != nil || strings.Contains(string(stat), ") Z ")
}

func TestNothingOutlivesTheHost(t *testing.T) {
	for _, c := range []struct {
		how    string
		signal syscall.Signal // 0 lets the host finish
	}{
		{"behave", 0}, {"child", 0}, {"exit3", 0},
		{"loop", syscall.SIGINT}, {"loop", syscall.SIGTERM}, {"loop", syscall.SIGHUP}, {"loop", syscall.SIGKILL},
		{"freeze", syscall.SIGINT}, {"freeze", syscall.SIGKILL},
	} {
		t.Run(fmt.Sprint(c.how, "/", int(c.signal)), func(t *testing.T) {
			f := newOptFolder(t)
			temp, err := os.MkdirTemp("/tmp", "") // short, so that the socket goes there
			if err != nil {
				t.Fatal(err)
			}
			defer os.RemoveAll(temp)
			cmd := f.command("opt", "-passes=misbehave<file=pids;how="+c.how+">", "in.ll", "-o", "out.ll")
			cmd.Env = append(cmd.Env, "TMPDIR="+temp)
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			if c.signal != 0 {
				eventually(t, "the pass runs", func() bool {
					stat, _ := os.ReadFile("/proc/" + strings.TrimSpace(f.read("pids")) + "/stat")
					return f.read("pids") != "" && (c.how != "freeze" || strings.Contains(string(stat), ") T "))
				})
				_ = cmd.Process.Signal(c.signal)
			}
			if err := cmd.Wait(); (err == nil) != (f.read("out.ll") != "") || f.read("pids") == "" {
				t.Errorf("%v, with the output %q and the processes %q", err, f.read("out.ll"), f.read("pids"))
			}
			for _, pid := range strings.Fields(f.read("pids")) {
				eventually(t, "process "+pid+" ends", func() bool { return processEnded(pid) })
			}
			if left, _ := os.ReadDir(temp); len(left) > 0 {
				t.Errorf("left behind: %v", left)
			}
		})
	}
}

func TestTheEarlyPluginIsTheOnlyOneAndEnds(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		f := newOptFolder(t)
		cmd := f.command("opt", "-passes=dce", "-wait-for-debugger=bundled", "in.ll")
		_, err1 := cmd.StdinPipe() // nobody presses Enter
		messages, err2 := cmd.StderrPipe()
		if err := errors.Join(err1, err2, cmd.Start()); err != nil {
			t.Fatal(err)
		}
		var pid int
		if _, err := fmt.Fscanf(messages, "plugin bundled is process %d", &pid); err != nil {
			t.Fatal(err)
		}
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", cmd.Process.Pid))
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			for child := range strings.FieldsSeq(string(children)) {
				line, _ := os.ReadFile("/proc/" + child + "/cmdline")
				if strings.Contains(string(line), servePipeName) && child != fmt.Sprint(pid) {
					t.Errorf("the plugin is process %d, but so is %s", pid, child)
				}
			}
		}
		_ = cmd.Process.Signal(signal)
		_ = cmd.Wait()
		eventually(t, "the plugin ends", func() bool { return processEnded(fmt.Sprint(pid)) })
	}
}

func TestAwkwardEnvironment(t *testing.T) {
	f := newOptFolder(t)
	long := filepath.Join(f.dir, strings.Repeat("long|", 30))
	if err := os.Mkdir(long, 0o777); err != nil {
		t.Fatal(err)
	}
	for _, setting := range []string{"TMPDIR=" + long, "TMPDIR=" + filepath.Join(f.dir, "absent"), "PLUGIN_CLIENT_CERT=x", "PLUGIN_MULTIPLEX_GRPC=true", "PLUGIN_PROTOCOL_VERSIONS=7"} {
		cmd := f.command("opt", "-passes=shift", "in.ll")
		cmd.Env = append(cmd.Env, setting)
		if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), shiftedIR) {
			t.Errorf("%s: %v\n%s", setting, err, out)
		}
	}
}

func TestOutputCannotBeWritten(t *testing.T) {
	f := newOptFolder(t)
	f.expect("opt -passes=shift -o /dev/full", 1, "cannot write /dev/full: no space left on device")

	// A limit on the size of files stands in for a disk that fills up part way.
	f.write("out.ll", "old")
	f.write("in.ll", divisionIR+strings.Repeat("; padding\n", 1000))
	limited := exec.Command("sh", "-c", `ulimit -f 1; exec "$0" opt -passes= in.ll -o out.ll`, f.binary)
	limited.Dir = f.dir
	out, _ := limited.CombinedOutput()
	if files, _ := os.ReadDir(f.dir); !strings.Contains(string(out), "cannot write out.ll: file too large") || f.read("out.ll") != "old" || len(files) != 2 {
		t.Errorf("%s; the folder has %v", out, files)
	}

	// On a closed pipe llpass ends quietly, with the status of other filters.
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	defer writer.Close()
	var stderr strings.Builder
	cmd := f.command("opt", "-passes=shift", "in.ll")
	cmd.Stdout, cmd.Stderr = writer, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 128+int(syscall.SIGPIPE) || stderr.Len() > 0 {
		t.Errorf("%v: %s", err, &stderr)
	}
}
