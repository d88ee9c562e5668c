package tune

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/llpass/llpass/internal/sys/files"
)

const (
	stateFormat   = "llpass tune"
	stateVersion  = 1
	maxStateBytes = 1 << 30

	versionKey = "llpass version" // in a History's Setup
)

// A History is what a state file holds: every trial of a run so far. The search is
// a function of its setup and of these, so a run resumes by replaying it.
type History struct {
	Format  string `json:"format"`
	Version int    `json:"version"`

	Objective string `json:"objective"`
	// Setup is all else that the trials depend on, by a name that a message can use.
	Setup map[string]string `json:"setup"`
	// Spent is how long the search has run, over all sittings.
	Spent time.Duration `json:"spent_ns"`
	// Trials are in order, and the first is the starting pipeline.
	Trials []Trial `json:"trials"`
	// Pruned maps the key of a winner to its steps without the idle ones, as a later sitting may have no time to find those.
	Pruned map[string]string `json:"pruned,omitempty"`
	// Gains says what each part of the winner gave, once a sitting has finished.
	Gains []Gain `json:"gains,omitempty"`

	places map[string]int // of the trials, by key
}

// A Gain is what one choice did to the objective, when it was made.
type Gain struct {
	Choice string `json:"choice"`
	// Where lists the files or functions, unless the choice is for all.
	Where string  `json:"where,omitempty"`
	Ratio float64 `json:"ratio"`
}

// Label names the choice and its places.
func (g Gain) Label() string { return strings.TrimSuffix(g.Choice+" in "+g.Where, " in ") }

// A Trial is one pipeline that was tried.
type Trial struct {
	// Steps is in the spelling of -passes.
	Steps string `json:"steps"`
	// Choices names those made in a real build, as CHOICE, CHOICE@FILE or CHOICE@FILE:FUNCTION.
	Choices string `json:"choices,omitempty"`
	// Score is the objective as a ratio to the starting pipeline's, or 0 if it could not be measured.
	Score float64 `json:"score"`
	// Rejected says why the pipeline may not win, or is empty.
	Rejected string `json:"rejected,omitempty"`
	// Results has an entry for each program of the search, unless one could not be built.
	Results []Measurement `json:"results,omitempty"`
}

func (t Trial) key() string { return t.Steps + "\n" + t.Choices }

// Label spells the trial for a person.
func (t Trial) Label() string { return strings.TrimSuffix(t.Steps+" with "+t.Choices, " with ") }

// A Cost is what a program or one of its files takes.
type Cost struct {
	Instructions int64 `json:"insts"`
	Size         int64 `json:"size"`
	Cycles       int64 `json:"cycles,omitempty"`
}

// A Measurement is one program after one pipeline.
type Measurement struct {
	// Digest is the same for builds with the same code.
	Digest string `json:"digest"`
	Cost
	Time time.Duration `json:"time_ns,omitempty"`
	// Fault says how the program misbehaved, or is empty.
	Fault string `json:"fault,omitempty"`
	// Files holds the costs of the source files that ran, and Hottest the functions that ran most.
	Files   map[string]Cost `json:"files,omitempty"`
	Hottest []string        `json:"hottest,omitempty"`

	runTime time.Duration
}

// ReadHistory reads a state file.
func ReadHistory(path string) (*History, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path) // reading a pipe might never end
	}
	text, err := files.Read(path, maxStateBytes)
	if err != nil {
		return nil, err
	}
	// The version comes first, as a later one may give the other fields other types.
	var head struct {
		Format  string `json:"format"`
		Version int    `json:"version"`
	}
	switch err := json.Unmarshal(text, &head); {
	case err != nil:
		return nil, fmt.Errorf("%s is not a state file of llpass tune: %w", path, err)
	case head.Format != stateFormat || head.Version < 1:
		return nil, fmt.Errorf("%s is not a state file of llpass tune", path)
	case head.Version > stateVersion:
		return nil, fmt.Errorf("%s has version %d, and this llpass reads up to version %d", path, head.Version, stateVersion)
	}
	h := &History{}
	if err := json.Unmarshal(text, h); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return h, nil
}

// openHistory returns the history at path, which must be of the same run, or a new one if there is none.
func openHistory(path, objective string, setup map[string]string, programs int) (*History, error) {
	h, err := ReadHistory(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &History{Format: stateFormat, Version: stateVersion, Objective: objective, Setup: setup}, nil
	}
	if err != nil {
		return nil, err
	}
	differs := func(what string) error {
		return fmt.Errorf("%s is of a run that differs in its %s; delete it, or choose another file with -state", path, what)
	}
	if h.Objective != objective {
		return nil, differs("objective")
	}
	// Another release differs in much else, which would hide the cause.
	for _, what := range append([]string{versionKey}, slices.Sorted(maps.Keys(setup))...) {
		if h.Setup[what] != setup[what] {
			return nil, differs(what)
		}
	}
	for i, trial := range h.Trials {
		if len(trial.Results) != programs && (len(trial.Results) > 0 || trial.Rejected == "" || i == 0) {
			return nil, fmt.Errorf("%s is damaged: trial %d has %d results for %d programs", path, i+1, len(trial.Results), programs)
		}
	}
	return h, nil
}

// find returns the trial with the same steps and choices, or nil.
func (h *History) find(like Trial) *Trial {
	if h.places == nil {
		h.places = map[string]int{}
		for i, trial := range h.Trials {
			h.places[trial.key()] = i
		}
	}
	if i, ok := h.places[like.key()]; ok {
		return &h.Trials[i]
	}
	return nil
}

// put adds a trial, or replaces the one that it repeats.
func (h *History) put(trial Trial) {
	if old := h.find(trial); old != nil {
		*old = trial
		return
	}
	h.places[trial.key()] = len(h.Trials)
	h.Trials = append(h.Trials, trial)
}

// newCode counts the trials after the first that gave some program code that none before had.
func (h *History) newCode() (n int) {
	seen := map[string]bool{}
	for i, trial := range h.Trials {
		known := len(seen)
		for _, m := range trial.Results {
			seen[m.Digest] = true
		}
		if i > 0 && len(seen) > known {
			n++
		}
	}
	return n
}

func (h *History) save(path string) error {
	text, err := json.MarshalIndent(h, "", " ")
	if err != nil {
		return err
	}
	return files.WriteBytes(path, append(text, '\n'))
}
