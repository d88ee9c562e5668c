package host

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/llpass/llpass/internal/sys/proc"
)

const (
	// mostHeld is how much printed text waits in memory. More waits in a scratch file.
	mostHeld = 1 << 20
	// patience is how long printed text waits even when its turn has come, so
	// that a run which fails early shows only its error.
	patience = time.Second
)

// A printout writes what passes print, in module order and in constant memory.
type printout struct {
	w     io.Writer
	began time.Time
	err   error // the first failure to store or write

	held        int
	spill       *os.File
	spilled     int64
	removeSpill func()
}

// A transcript is what the passes print about one function. Positions count its
// bytes. A replay prints the same again, which must not be shown twice.
type transcript struct {
	waiting  []printedPiece
	shown    int64
	received int64
	accepted int64 // what came before this is from steps that succeeded
	open     bool  // a plugin has the function, and has given no sound result
}

type printedPiece struct {
	position, size int64
	text           []byte // nil when it is in the scratch file
	offset         int64  // there
}

// rewind forgets the text of a step that did not succeed.
func (t *transcript) rewind() {
	t.received = t.accepted
	t.waiting = slices.DeleteFunc(t.waiting, func(piece printedPiece) bool { return piece.position >= t.accepted })
}

// isImpatient reports whether text is now shown as soon as its turn comes.
func (p *printout) isImpatient() bool { return time.Since(p.began) > patience }

// add takes in more of a transcript, and shows it at once if its turn has come.
func (p *printout) add(t *transcript, text []byte, hasTurn bool) {
	repeated := min(max(t.shown-t.received, 0), int64(len(text)))
	piece := printedPiece{position: t.received + repeated, size: int64(len(text)) - repeated, text: text[repeated:]}
	t.received += int64(len(text))
	if piece.size == 0 || p.err != nil {
		return
	}
	if hasTurn || p.held+len(piece.text) <= mostHeld {
		p.held += len(piece.text)
	} else if err := p.spillPiece(&piece); err != nil {
		p.err = fmt.Errorf("cannot keep what the passes print: %w", err)
	}
	t.waiting = append(t.waiting, piece)
	if hasTurn {
		p.show(t)
	}
}

func (p *printout) spillPiece(piece *printedPiece) error {
	if p.spill == nil {
		dir, remove, err := proc.Scratch()
		if err != nil {
			return err
		}
		p.removeSpill = remove
		if p.spill, err = os.Create(filepath.Join(dir, "printed")); err != nil {
			return err
		}
	}
	_, err := p.spill.Write(piece.text)
	piece.text, piece.offset = nil, p.spilled
	p.spilled += piece.size
	return err
}

// show writes all of a transcript that is waiting.
func (p *printout) show(t *transcript) {
	for _, piece := range t.waiting {
		var text io.Reader = bytes.NewReader(piece.text)
		if piece.text == nil {
			text = io.NewSectionReader(p.spill, piece.offset, piece.size)
		}
		if p.err == nil {
			_, p.err = io.Copy(p.w, text)
		}
		p.held -= len(piece.text)
		t.shown = piece.position + piece.size
	}
	t.waiting = nil
}

func (p *printout) close() {
	if p.removeSpill != nil {
		_ = p.spill.Close()
		p.removeSpill()
	}
}

// A printQueue knows whose turn it is during one attempt.
type printQueue struct {
	*printout
	funcs  []*function // those that may print more, in module order
	isLast bool        // no step follows, so a function with a result prints no more
}

// hasTurn shows the functions that are done, and reports whether f is the first of the others.
func (q *printQueue) hasTurn(f *function) bool {
	if !q.isImpatient() {
		return false
	}
	for q.isLast && len(q.funcs) > 0 && !q.funcs[0].printed.open {
		q.show(&q.funcs[0].printed)
		q.funcs = q.funcs[1:]
	}
	return len(q.funcs) > 0 && q.funcs[0] == f
}
