package results

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/proc"
)

// FindCommit describes a revision of the git repository around the current
// folder, by default the one that is checked out. Any other name stands for
// itself, and is dated now.
func FindCommit(ctx context.Context, name string) (*Commit, error) {
	git := func(args ...string) string {
		said, _ := proc.Command(ctx, "git", args...).Output()
		return strings.TrimSpace(string(said))
	}
	hash := git("rev-parse", "--verify", "--quiet", "--end-of-options", cmp.Or(name, "HEAD")+"^{commit}")
	if hash == "" && name == "" {
		return nil, errors.New("-history needs a git repository with a commit, or a name from -commit")
	}
	if hash == "" {
		return &Commit{ID: name, Date: time.Now()}, nil
	}
	commit := &Commit{ID: fmt.Sprintf("%.12s", hash)}
	date, subject, _ := strings.Cut(git("log", "-1", "--no-show-signature", "--format=%cI %s", hash), " ")
	commit.Date, _ = time.Parse(time.RFC3339, date)
	commit.Subject = subject
	if git("rev-parse", "--is-shallow-repository") == "false" {
		commit.depth, _ = strconv.Atoi(git("rev-list", "--count", hash))
	}
	// Results of edited sources must not replace those of the commit.
	if name == "" && git("status", "--porcelain", "--untracked-files=no") != "" {
		commit.ID += "+edits"
		commit.Date = time.Now()
	}
	return commit, nil
}

// Save adds sets to the history in dir, as the results of the commit.
func (c *Commit) Save(dir string, sets []*Set) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, set := range sets {
		dated := *set
		dated.Config = maps.Collect(maps.All(set.Config))
		dated.Config[BuildKey] = set.Label
		dated.Config[CommitKey] = c.ID
		dated.Config[DateKey] = c.Date.UTC().Format(time.RFC3339Nano)
		if c.Subject != "" {
			dated.Config[SubjectKey] = c.Subject
		}
		if c.depth > 0 {
			dated.Config[DepthKey] = strconv.Itoa(c.depth)
		}
		if err := files.WriteBytes(filepath.Join(dir, FileName(c.ID+"."+set.Label)), dated.Bytes()); err != nil {
			return err
		}
	}
	return nil
}
