package ltl

// A path of the product may go round in the system only for the automaton's sake.
// So a run is shortened in the system's own terms, wherever it stays fair and still breaks the formula.

import (
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// trimBudget bounds the moments times the operators that are read in all.
const trimBudget = 1 << 24

type trimmer struct {
	poll    *limit.Poller
	system  *System
	formula *Formula
	tally   tally
	// left is how many moments may still be read.
	left int
}

func newTrimmer(poll *limit.Poller, s *System, f *Formula) *trimmer {
	const costOfLetter = 16 // operators
	return &trimmer{poll, s, f, newTally(s), trimBudget / (costOfLetter + operators(f))}
}

func operators(f *Formula) int {
	count := 1
	for _, part := range f.Parts {
		count += operators(part)
	}
	return count
}

// breaks reports whether a run is fair, and the formula false on it.
func (t *trimmer) breaks(run *Run) (bool, error) {
	t.left -= len(run.Stem) + len(run.Loop)
	t.tally.ofLoop(run.Loop)
	if !t.tally.fair() {
		return false, nil
	}
	values, err := read(t.poll, t.system, run).truth(t.formula, true)
	return err == nil && !values[0], err
}

// finite gives the run of a path after which the automaton has no obligations. Stays says that it ends by staying in a deadlock.
func (t *trimmer) finite(path []lts.Edge, stays bool) (*Run, error) {
	// The automaton reads the atoms of a state only as it leaves that state.
	shorter := &Run{Stem: path}
	if !stays && len(path) > 0 {
		shorter.Stem = path[:len(path)-1]
	}
	if enough, err := t.breaks(shorter); enough || err != nil {
		return shorter, err
	}
	return &Run{Stem: path, Stays: stays}, nil
}

// trim takes a run with a loop, or one that stays.
func (t *trimmer) trim(run *Run) (*Run, error) {
	for {
		run = t.rotate(run)
		shorter, err := t.cut(run)
		if shorter == nil || err != nil {
			return run, err
		}
		run = shorter
	}
}

// rotate starts the loop as early as the same endless run allows.
func (t *trimmer) rotate(run *Run) *Run {
	n, stem, turned := len(run.Loop), run.Stem, 0
	if n == 0 {
		return run
	}
	for ; len(stem) > 0; turned++ {
		at, from := n-1-turned%n, t.system.Initial()
		if len(stem) > 1 {
			from = stem[len(stem)-2].To
		}
		if stem[len(stem)-1] != run.Loop[at] || from != run.Loop[(at+n-1)%n].To {
			break
		}
		stem = stem[:len(stem)-1]
	}
	return &Run{Stem: stem, Loop: slices.Concat(run.Loop[n-turned%n:], run.Loop[:n-turned%n])}
}

// cut looks at each state that comes twice. It tries to repeat only what lies between, and to leave that out.
// It gives nil if nothing helps.
func (t *trimmer) cut(run *Run) (*Run, error) {
	path, stem := slices.Concat(run.Stem, run.Loop), len(run.Stem)
	seen := map[lts.State][]int{t.system.Initial(): {0}}
	for end := 1; end <= len(path); end++ {
		state := path[end-1].To
		for _, start := range seen[state] {
			if t.left <= 0 {
				return nil, nil
			}
			candidates := []*Run{{Stem: path[:start], Loop: path[start:end]}}
			if without := slices.Concat(path[:start], path[end:]); end <= stem {
				candidates = append(candidates, &Run{without[:stem-end+start], run.Loop, run.Stays})
			} else if start >= stem && len(without) > stem {
				candidates = append(candidates, &Run{Stem: run.Stem, Loop: without[stem:]})
			}
			for _, candidate := range candidates {
				if !candidate.shorter(run) {
					continue
				}
				if ok, err := t.breaks(candidate); ok || err != nil {
					return candidate, err
				}
			}
		}
		seen[state] = append(seen[state], end)
	}
	return nil, nil
}
