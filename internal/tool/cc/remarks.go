package cc

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/llpass/llpass/internal/sys/files"
)

// moduleMark starts the YAML comment ahead of each module's remarks.
const moduleMark = "\n# module "

// saveRemarks puts one module's remarks into the file that all the jobs of a build
// share. They replace those of its last compilation.
func (s *server) saveRemarks(module, yaml []byte) error {
	folder, _ := os.Getwd() // it only tells sources of one name apart
	heading := fmt.Appendf(nil, "%s%q for %q in %q\n", moduleMark, sourceOf(module), stringAfter(module, "target triple"), folder)
	title := fmt.Appendf(nil, "# Remarks of llpass %s\n", digest(s.Inspect, s.CargoBuild)) // another title starts the file afresh

	cache, err := openCache()
	if err != nil {
		return err
	}
	unlock, err := files.Lock(context.Background(), cache.path("remarks.lock"))
	if err != nil {
		return err
	}
	defer unlock()
	var old []byte
	if files.IsRegular(s.RemarksFile) {
		if old, err = files.Read(s.RemarksFile, maxSideFile); err != nil {
			return err
		}
	}
	if !bytes.HasPrefix(old, title) {
		old = title
	}
	earlier, own, _ := bytes.Cut(old, heading)
	var later []byte
	if next := bytes.Index(own, []byte(moduleMark)); next >= 0 {
		later = own[next:]
	}
	return files.Write(s.RemarksFile, func(w io.Writer) error {
		_, err := w.Write(bytes.Join([][]byte{earlier, heading, yaml, later}, nil))
		return err
	})
}
