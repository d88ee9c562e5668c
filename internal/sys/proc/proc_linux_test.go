package proc

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

const parentVariable = "LLPASS_TEST_PARENT"

// stubborn starts a grandchild that ignores polite signals, and prints its id.
const stubborn = `trap '' TERM HUP INT; sleep 600 & echo $!; wait`

func TestMain(m *testing.M) {
	if os.Getenv(parentVariable) != "" {
		actAsLlpass()
	}
	m.Run()
}

// actAsLlpass makes a scratch folder and a grandchild, and prints until it is ended.
func actAsLlpass() {
	ctx := Interruptible()
	if _, _, err := Scratch(); err != nil {
		panic(err)
	}
	child := Command(context.Background(), "sh", "-c", stubborn)
	child.Stdout = os.Stdout
	if err := child.Start(); err != nil {
		panic(err)
	}
	for ctx.Err() == nil {
		fmt.Println()
		time.Sleep(10 * time.Millisecond)
	}
	Exit(StatusInterrupted)
}

func awaitEnd(t *testing.T, pid string) {
	t.Helper()
	for range 3000 {
		stat, err := os.ReadFile("/proc/" + pid + "/stat")
		if err != nil || strings.Contains(string(stat), ") Z ") {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("process %s runs on", pid)
}

func firstWord(lines *bufio.Scanner) string {
	lines.Split(bufio.ScanWords)
	lines.Scan()
	return lines.Text()
}

func TestNothingOutlivesTheParent(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			temp := t.TempDir()
			parent := exec.Command(os.Args[0])
			parent.Env = append(os.Environ(), parentVariable+"=1", "TMPDIR="+temp)
			output, _ := parent.StdoutPipe()
			if err := parent.Start(); err != nil {
				t.Fatal(err)
			}
			grandchild := firstWord(bufio.NewScanner(output))
			if signal == syscall.SIGPIPE {
				output.Close()
			} else {
				_ = parent.Process.Signal(signal)
			}
			_ = parent.Wait()
			awaitEnd(t, grandchild)
			if left, _ := os.ReadDir(temp); len(left) > 0 && signal != syscall.SIGKILL {
				t.Errorf("left behind: %v", left)
			}
		})
	}
}

func TestCancellingEndsGrandchildren(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	child := Command(ctx, "sh", "-c", stubborn)
	output, _ := child.StdoutPipe()
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	grandchild := firstWord(bufio.NewScanner(output))
	cancel()
	if err := child.Wait(); err == nil {
		t.Error("the child succeeded")
	}
	awaitEnd(t, grandchild)
}

func TestWhatAChildLeavesRunningEnds(t *testing.T) {
	printed, err := Command(t.Context(), "sh", "-c", "sleep 600 & echo $!").Output()
	if err != nil {
		t.Fatal(err)
	}
	awaitEnd(t, strings.TrimSpace(string(printed)))
}

func TestEachReturnsTheLowestError(t *testing.T) {
	late := make(chan struct{})
	err := Each(t.Context(), 2, 100, func(i int) error {
		switch i {
		case 0:
			<-late
		case 1:
			close(late)
		}
		return fmt.Errorf("%d", i)
	})
	if err == nil || err.Error() != "0" {
		t.Errorf("got %v", err)
	}
}
