package mucalc

// A formula that speaks of states does so through probes: steps on a channel of their own, each of which
// leads from a state to itself and says that something holds there. To the solvers they are like any other steps.

import (
	"errors"
	"slices"

	"ccscheck/lts"
)

// ProbeChannel is the channel of all probes. No model can name it.
const ProbeChannel = "@"

// An Observer stands for the probes that a formula needs.
type Observer interface {
	// Signature gives a label that a system has in its alphabet only if it has these probes.
	Signature() string
}

// Observer gives nil unless f speaks of states, with @.
func (f *Formula) Observer() Observer { return f.observer }

var errNotObserved = errors.New("a formula with @ speaks of the calls that an agent's processes are in, which this system does not record")

// checkObserved refuses a system that lacks the probes of f.
func (f *Formula) checkObserved(l *lts.LTS) error {
	if f.observer != nil && !slices.Contains(l.Labels(), f.observer.Signature()) {
		return errNotObserved
	}
	return nil
}

func (p Pattern) isProbe() bool { return !p.Literal && p.Channel == ProbeChannel }

// withoutProbes gives a set of the form "all but these" that has no probe either.
func (a Actions) withoutProbes() Actions {
	a.Patterns = append(slices.Clip(a.Patterns), Pattern{Channel: ProbeChannel})
	return a
}

// isEveryStep reports whether a set has all labels, apart from probes.
func (a Actions) isEveryStep() bool {
	return a.Except && !slices.ContainsFunc(a.Patterns, func(p Pattern) bool { return !p.isProbe() })
}
