package ccs

// Warnings about claims that say less than they seem to.

import (
	"maps"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/program"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// maxWarnings bounds the warnings of one call.
const maxWarnings = 5

// Warnings points at the restricted channels of a that have no partner, or whose senders and receivers differ in their
// numbers of values. It passes over a member of a named set whose channel has no partner here, but both directions elsewhere in the model.
func (a *Agent) Warnings() (warnings []*Error) {
	_, loners := program.SortOf(a.body)
	told := map[diag.Pos]bool{}
	for _, l := range loners {
		if a.front.Generated(l.Pos) {
			continue
		}
		in, out := program.End{Channel: l.Channel}, program.End{Channel: l.Channel, Output: true}
		if told[l.Pos] || len(warnings) == maxWarnings {
			continue
		}
		if l.Inside.Has(in) && l.Inside.Has(out) {
			told[l.Pos], warnings = true, append(warnings, unequalCounts(l, l.Inside[out], l.Inside[in]))
			continue
		}
		if ends := a.program.Ends(); l.Declared && ends.Has(in) && ends.Has(out) {
			continue
		}
		problem := "nothing inside uses it" + diag.Suggest(l.Channel, func(yield func(string) bool) {
			for end := range l.Inside {
				if !yield(end.Channel) {
					return
				}
			}
		})
		if l.Inside.Has(in) {
			problem = "nothing inside outputs '" + l.Channel
		} else if l.Inside.Has(out) {
			problem = "nothing inside inputs " + l.Channel
		}
		told[l.Pos], warnings = true, append(warnings, diag.Errorf(l.Pos, "the restricted channel %s has no partner: %s", l.Channel, problem))
	}
	return warnings
}

func unequalCounts(l program.Loner, sent, received program.Counts) *Error {
	values := func(c program.Counts) string {
		var texts []string
		for _, n := range c.List() {
			texts = append(texts, diag.Count(n, "value"))
		}
		return strings.Join(texts, " or ")
	}
	outcome := "so they never meet"
	if sent&received != 0 {
		outcome = "so some of them never meet a partner"
	}
	return diag.Errorf(l.Pos, "on the restricted channel %s, outputs have %s and inputs have %s, %s", l.Channel, values(sent), values(received), outcome)
}

// DataWarnings points at each < or its kin that has so far compared values of different kinds, in any work on the agent's model.
func (a *Agent) DataWarnings() []*Error { return a.doubts(a.program.RunDoubts()) }

// doubts gives the warnings for those that are about the author's own text.
func (v voice) doubts(doubts []program.Doubt) (warnings []*Error) {
	for _, d := range doubts {
		if !v.front.Generated(d.Pos) {
			warnings = append(warnings, diag.Errorf(d.Pos, "%s", d.Message))
		}
	}
	return warnings
}

// ActionWarnings is [AlphabetWarnings] for labels that came as text.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func ActionWarnings(f *mucalc.Formula, labels []string, complete bool, agent *Agent) (warnings []*Error) {
	return AlphabetWarnings(f, lts.NewAlphabet(labels, nil), complete, agent)
}

// AlphabetWarnings points at the actions that a formula names and that are not among
// a system's labels. Complete says that those are all its labels. The agent may be nil.
//
// It passes over a channel that the agent's text lets it use and that it never comes to,
// since a claim about that says something, and over a member of a named set that
// another agent of the model uses.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func AlphabetWarnings(f *mucalc.Formula, alphabet *lts.Alphabet, complete bool, agent *Agent) (warnings []*Error) {
	return patternWarnings(f.Patterns(), alphabet, complete, agent, false)
}

// RunsWarnings is [AlphabetWarnings] for the patterns of a claim about runs. They also see the actions behind taus, which the alphabet must list.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func RunsWarnings(patterns []mucalc.Pattern, alphabet *lts.Alphabet, complete bool, agent *Agent) []*Error {
	return patternWarnings(patterns, alphabet, complete, agent, true)
}

func patternWarnings(patterns []mucalc.Pattern, alphabet *lts.Alphabet, complete bool, agent *Agent, seesHidden bool) (warnings []*Error) {
	unmatched := mucalc.UnmatchedIn(patterns, alphabet)
	if len(unmatched) == 0 {
		return nil
	}
	var possible, elsewhere program.Sort
	if agent != nil {
		if seesHidden {
			possible = program.InnerSortOf(agent.body)
		} else {
			possible, _ = program.SortOf(agent.body)
		}
		elsewhere = agent.program.Ends()
	}
	// One action of the text may stand for many patterns, and is fine if any of them matches.
	passed := map[diag.Pos]bool{}
	for i, p := range patterns {
		if origin, ok := p.Origin.(program.Pattern); ok {
			if _, missing := slices.BinarySearch(unmatched, i); !missing {
				passed[origin.Pos] = true
			}
		}
	}
	done := map[string]bool{}
	for label := range alphabet.Texts() {
		action := alphabet.Action(lts.Label(label))
		if action.Direction != lts.Opaque {
			done[lts.Action{Direction: action.Direction, Channel: action.Channel}.String()] = true
		}
	}
	for _, i := range unmatched {
		p, ok := patterns[i].Origin.(program.Pattern)
		end, name := program.End{Channel: p.Channel, Output: p.Output}, program.Pattern{Output: p.Output, Channel: p.Channel}.String()
		known := complete && (done[name] || !possible.Has(end)) || !p.Literal && possible != nil && !possible.Has(end)
		if !ok || agent != nil && agent.front.Generated(p.Pos) {
			continue
		}
		if !known || passed[p.Pos] || p.Declared && elsewhere.Has(end) || len(warnings) == maxWarnings {
			continue
		}
		co, hint := program.Pattern{Output: !p.Output, Channel: p.Channel}.String(), diag.Suggest(name, maps.Keys(done))
		switch {
		case p.Literal && agent != nil && len(lts.MultiAction(p.Text)) > 1:
			hint = "; an agent does one action at a time"
		case p.Literal:
			hint = diag.Suggest(p.Text, slices.Values(alphabet.Texts()))
		case done[name]:
			hint = "; it uses " + name + " only with other indices or values"
		case done[co]:
			hint = "; it does the co-action " + co
		case hint == "" && elsewhere.Has(end) && !seesHidden:
			hint = "; is it restricted or hidden?"
		}
		passed[p.Pos], warnings = true, append(warnings, diag.Errorf(p.Pos, "the formula names %s, which the system never does%s", p, hint))
	}
	return warnings
}
