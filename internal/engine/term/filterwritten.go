package term

// Evaluates restrictions, hidings and relabellings into filters.

import (
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
)

func (s *Store) resolveFiltered(p *program.Filtered, env program.Env) Term {
	s.machine.Descend(p.Filters[0].Pos, 1)
	t := s.resolve(p.Body, env)
	s.machine.Ascend(1)
	for _, written := range p.Filters {
		switch {
		case written.Restrict != nil:
			t = s.boundedFiltered(s.removal(written.Restrict, Blocked, env), t)
		case written.Hide != nil:
			t = s.boundedFiltered(s.removal(written.Hide, Hidden, env), t)
		default:
			t = s.boundedFiltered(s.relabelling(written, env), t)
		}
	}
	return t
}

// removal evaluates a restriction or a hiding.
func (s *Store) removal(set *program.ActionSet, fate Fate, env program.Env) *Filter {
	patterns, err := s.machine.Patterns(set, env, nil)
	program.Check(err)
	s.machine.Work(len(patterns))
	rules := ruleTable{}
	var members []string
	for _, p := range patterns {
		switch {
		case p.Literal && p.Text == "tau":
			continue
		case p.Literal:
			program.Fail(diag.Errorf(p.Pos, "a string matches labels in formulas only; a restriction or a hiding needs a channel"))
		case fate == Hidden && slices.ContainsFunc(p.Values, func(v value.Value) bool { return v != value.Wildcard }):
			program.Fail(diag.Errorf(p.Pos, "hiding covers every value of a channel; to hide only some, make them indices, as in c[1]"))
		case slices.ContainsFunc(p.Indices, func(v value.Value) bool { return v != value.Wildcard && p.Heap.HasWildcard(v) }):
			program.Fail(diag.Errorf(p.Pos, "_ inside an index matches in formulas only; in a restriction or a hiding it must be the whole index"))
		}
		channel, indices := s.heap.String(p.Channel), slices.Clone(p.Indices)
		for i, index := range indices {
			indices[i] = s.heap.Import(p.Heap, index)
		}
		rules[channel] = append(rules[channel], rule{indices: indices, fate: fate})
		members = append(members, s.nameText(channel, indices))
	}
	text := set.Name()
	if text == "" {
		text = "{" + strings.Join(members, ", ") + "}"
	}
	if fate == Blocked {
		return s.filter(rules, ` \ `+text)
	}
	return s.filter(rules, " / "+text)
}

func (s *Store) relabelling(written program.Filter, env program.Env) *Filter {
	s.machine.Work(len(written.Relabel))
	rules := ruleTable{}
	renamed := map[Name]string{}
	var pairs []string
	for _, pair := range written.Relabel {
		channel := s.machine.Value(&pair.Old.Name, nil)
		r, to := rule{indices: s.values(pair.Old.Indices, env), fate: Hidden}, "tau"
		if pair.New != nil {
			r.fate, r.channel, r.prefix = Passed, s.machine.Value(&pair.New.Name, nil), s.values(pair.New.Indices, env)
			to = s.nameText(r.channel, r.prefix)
		}
		old, from := s.name(channel, r.indices), s.nameText(channel, r.indices)
		if earlier, ok := renamed[old]; ok && earlier != to {
			program.Fail(diag.Errorf(written.Pos, "the relabelling gives %s two new names, %s and %s; a pair is written new/old", from, earlier, to))
		}
		renamed[old] = to
		rules[channel] = append(rules[channel], r)
		pairs = append(pairs, to+"/"+from)
	}
	for _, list := range rules {
		sortRules(s.heap, list)
	}
	return s.filter(rules, "["+strings.Join(pairs, ", ")+"]")
}

func (s *Store) nameText(channel value.Value, indices []value.Value) string {
	return s.Label(Action{Direction: program.Input, Name: s.name(channel, indices)})
}

// Restriction gives the filter that blocks some channels.
func (s *Store) Restriction(channels []string) *Filter {
	rules := ruleTable{}
	for _, channel := range channels {
		rules[s.heap.String(channel)] = []rule{{fate: Blocked}}
	}
	return s.filter(rules, "")
}
