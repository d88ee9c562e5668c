package files

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/llpass/llpass/internal/sys/mapped"
)

func largeFile(t *testing.T) (path string, contents []byte) {
	path = filepath.Join(t.TempDir(), "large")
	contents = bytes.Repeat([]byte("a line of text\n"), 100_000)
	if err := os.WriteFile(path, contents, 0o600); err != nil {
		t.Fatal(err)
	}
	return path, contents
}

func TestMappedContentsNeverChange(t *testing.T) {
	changes := map[string]func(path string) error{
		"left alone": func(string) error { return nil },
		"cut short":  func(path string) error { return os.WriteFile(path, []byte("short"), 0o600) },
		"replaced":   func(path string) error { return WriteBytes(path, []byte("other")) },
		"removed":    os.Remove,
	}
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			path, want := largeFile(t)
			got, err := Map(path, 1<<30)
			if err != nil {
				t.Fatal(err)
			}
			mapped.Shed(got)
			if err := change(path); err != nil {
				t.Fatal(err)
			}
			mapped.Shed(got)
			if !bytes.Equal(got, want) {
				t.Error("the contents have changed")
			}
		})
	}
}

func TestMapOfAFileThatIsBeingWritten(t *testing.T) {
	path, want := largeFile(t)
	writer, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	got, err := Map(path, 1<<30)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := writer.WriteString("changed"); err != nil {
		t.Fatal(err)
	}
	mapped.Shed(got)
	if !bytes.Equal(got, want) {
		t.Error("the contents have changed")
	}
}

func TestMapKeepsToTheLimit(t *testing.T) {
	path, contents := largeFile(t)
	_, err := Map(path, int64(len(contents)-1))
	if err == nil || !strings.Contains(err.Error(), "larger than the limit") {
		t.Errorf("got %v", err)
	}
}
