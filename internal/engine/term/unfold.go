package term

// Unfolding evaluates a process up to its next prefixes.

import (
	"encoding/binary"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
)

type call struct {
	written *program.Call
	args    []value.Value
}

// unfolding stands for the term of a call that has begun and not ended.
var unfolding = new(Term)

func (c *call) String() string { return program.ActionText(false, c.written.Agent.Name, nil, c.args) }

// Unfold gives the term of a closed process.
func (s *Store) Unfold(body *program.Body) (*Term, error) {
	return s.unfold(body.Proc, make(program.Env, body.Slots))
}

func (s *Store) unfold(proc program.Proc, env program.Env) (*Term, error) {
	switch p := proc.(type) {
	case *program.Prefix:
		return s.unfoldPrefix(p, env)
	case *program.Call:
		return s.unfoldCall(p, env)
	case *program.If:
		holds, err := s.machine.Test(p.Test, env)
		if err != nil {
			return nil, err
		}
		if holds {
			return s.deeper(p.Test.Pos, p.Then, env)
		}
		return s.deeper(p.Test.Pos, p.Else, env)
	case *program.Compose:
		return s.unfoldCompose(p, env)
	case *program.Over:
		return s.unfoldOver(p, env)
	case *program.Filtered:
		return s.unfoldFiltered(p, env)
	default:
		return s.nothing, nil
	}
}

// deeper is unfold, counted against the limit on recursion.
func (s *Store) deeper(pos diag.Pos, proc program.Proc, env program.Env) (*Term, error) {
	if err := s.machine.Enter(pos); err != nil {
		return nil, err
	}
	t, err := s.unfold(proc, env)
	s.machine.Leave()
	return t, err
}

func (s *Store) unfoldCompose(p *program.Compose, env program.Env) (t *Term, err error) {
	parts := make([]*Term, len(p.Parts))
	for i, part := range p.Parts {
		if parts[i], err = s.deeper(p.Pos, part, env); err != nil {
			return nil, err
		}
	}
	return s.combine(p.Pos, p.Parallel, parts)
}

func (s *Store) unfoldOver(p *program.Over, env program.Env) (*Term, error) {
	var parts []*Term
	_, err := s.machine.Each(p.Binders, env, func() (bool, error) {
		t, err := s.unfold(p.Body, env)
		switch {
		case err != nil || t.Kind == Nil:
		case len(parts) == value.MaxItems:
			err = program.At(p.Pos, value.ErrTooLarge)
		case p.Parallel && len(parts) == MaxComponents:
			err = tooManyComponents(p.Pos)
		default:
			parts = append(parts, t)
		}
		return true, err
	})
	if err != nil {
		return nil, err
	}
	return s.combine(p.Pos, p.Parallel, parts)
}

func tooManyComponents(pos diag.Pos) error {
	return diag.Errorf(pos, "the state has more than the limit of 1,000,000 components")
}

func (s *Store) combine(pos diag.Pos, parallel bool, parts []*Term) (*Term, error) {
	if !parallel {
		return s.choice(parts), nil
	}
	if components(parts) > MaxComponents {
		return nil, tooManyComponents(pos)
	}
	t := s.Parallel(parts)
	return t, s.Spend(len(t.Parts) / 4)
}

func (s *Store) unfoldCall(p *program.Call, env program.Env) (*Term, error) {
	inner, err := s.machine.EvalAll(p.Args, env, p.Agent.Body.Slots)
	if err != nil {
		return nil, err
	}
	s.key = append(s.values.Append(s.key[:0], inner[:len(p.Args)]), p.Agent.Name...)
	key, isNew := s.callKeys.number(s.key)
	if isNew {
		s.calls = limit.Append(s.calls, nil)
	} else if t := s.calls[key]; t != nil && t != unfolding {
		return t, nil
	}
	c := &call{p, inner[:len(p.Args)]}
	switch {
	case s.calls[key] == unfolding:
		return nil, s.unguarded(c)
	case len(s.unfolded) >= program.MaxCalls:
		return nil, diag.RunawayErrorf(p.Pos, "unguarded recursion: %s is past the limit of 100,000 calls before any prefix", diag.Shorten(c.String(), 60))
	}
	s.calls[key], s.unfolded = unfolding, append(s.unfolded, c)
	t, err := s.deeper(p.Pos, p.Agent.Body.Proc, inner)
	s.unfolded = s.unfolded[:len(s.unfolded)-1]
	if err != nil {
		s.calls[key] = nil
		return nil, err
	}
	if s.calls[key] = t; t.call == nil && t.Kind != Nil {
		t.call = c
	}
	return t, nil
}

func (s *Store) unguarded(c *call) error {
	const shown = 12
	start := slices.IndexFunc(s.unfolded, func(outer *call) bool {
		return outer.written.Agent == c.written.Agent && slices.EqualFunc(outer.args, c.args, value.Equal)
	})
	var cycle []string
	for i, step := range s.unfolded[start:] {
		if i == shown {
			cycle = append(cycle, "…")
			break
		}
		cycle = append(cycle, diag.Shorten(step.String(), 60))
	}
	return diag.RunawayErrorf(c.written.Pos, "unguarded recursion: %s -> %s, with no prefix in between", strings.Join(cycle, " -> "), cycle[0])
}

func (s *Store) unfoldPrefix(p *program.Prefix, env program.Env) (*Term, error) {
	move := Move{Direction: p.Direction, Arity: int32(len(p.Values) + len(p.Variables))}
	var nameID uint32
	if p.Direction != program.Silent {
		indices, err := s.machine.EvalAll(p.Port.Indices, env, 0)
		if err != nil {
			return nil, err
		}
		if move.Values, err = s.machine.EvalAll(p.Values, env, 0); err != nil {
			return nil, err
		}
		move.Name = s.Name(p.Port.Channel, indices)
		nameID = move.Name.id
	}
	for i, v := range move.Values {
		if p.Declared != nil && p.Declared.Domains[i].Count(v) == 0 {
			return nil, diag.Errorf(p.Values[i].Pos, "the output %s is outside the domain %s of the channel %s",
				diag.Shorten(v.String(), 60), diag.Shorten(p.Declared.Domains[i].String(), 60), p.Port.Channel).Also(p.Declared.Pos, "it is declared here")
		}
	}
	captured := make([]value.Value, len(p.Captures))
	for i, slot := range p.Captures {
		captured[i] = env[slot]
	}
	s.startKey(Prefix, nameID, nil)
	s.key = binary.AppendUvarint(append(s.key, byte(p.Direction)), uint64(p.Next.Shape))
	s.key = s.values.Append(s.values.Append(s.key, move.Values), captured)
	t, isNew := s.intern(Prefix)
	if isNew {
		move.of = t
		t.prefix = &prefix{Move: move, written: p, captured: captured}
	}
	return t, nil
}

func (s *Store) unfoldFiltered(p *program.Filtered, env program.Env) (*Term, error) {
	t, err := s.deeper(p.Filters[0].Pos, p.Body, env)
	if err != nil {
		return nil, err
	}
	for _, written := range p.Filters {
		var filter *Filter
		switch {
		case written.Restrict != nil:
			filter, err = s.removal(written.Restrict, Blocked, env)
		case written.Hide != nil:
			filter, err = s.removal(written.Hide, Hidden, env)
		default:
			filter, err = s.relabelling(written, env)
		}
		if err != nil {
			return nil, err
		}
		t = s.Filtered(filter, t)
	}
	return t, nil
}

// removal evaluates a restriction or a hiding.
func (s *Store) removal(set *program.ActionSet, fate Fate, env program.Env) (*Filter, error) {
	patterns, err := s.machine.Patterns(set, env, nil)
	if err != nil {
		return nil, err
	}
	rules := map[string][]rule{}
	var members []string
	for _, p := range patterns {
		switch {
		case p.Literal && p.Text == "tau":
			continue
		case p.Literal:
			return nil, diag.Errorf(p.Pos, "a string matches labels in formulas only; a restriction or a hiding needs a channel")
		case fate == Hidden && slices.ContainsFunc(p.Values, func(v value.Value) bool { return v != value.Wildcard }):
			return nil, diag.Errorf(p.Pos, "hiding covers every value of a channel; to hide only some, make them indices, as in c[1]")
		}
		rules[p.Channel] = append(rules[p.Channel], rule{indices: p.Indices, fate: fate})
		members = append(members, program.ActionText(false, p.Channel, p.Indices, nil))
	}
	text := set.Name()
	if text == "" {
		text = "{" + strings.Join(members, ", ") + "}"
	}
	if fate == Blocked {
		return s.filter(&Filter{rules: rules, text: ` \ ` + text}), s.Spend(len(patterns))
	}
	return s.filter(&Filter{rules: rules, text: " / " + text}), s.Spend(len(patterns))
}

func (s *Store) relabelling(written program.Filter, env program.Env) (*Filter, error) {
	rules := map[string][]rule{}
	renamed := map[*Name]string{}
	var pairs []string
	for _, pair := range written.Relabel {
		indices, err := s.machine.EvalAll(pair.Old.Indices, env, 0)
		if err != nil {
			return nil, err
		}
		r, to := rule{indices: indices, fate: Hidden}, "tau"
		if pair.New != nil {
			if r.prefix, err = s.machine.EvalAll(pair.New.Indices, env, 0); err != nil {
				return nil, err
			}
			r.fate, r.channel, to = Passed, pair.New.Channel, program.ActionText(false, pair.New.Channel, r.prefix, nil)
		}
		old, from := s.Name(pair.Old.Channel, indices), program.ActionText(false, pair.Old.Channel, indices, nil)
		if earlier, ok := renamed[old]; ok && earlier != to {
			return nil, diag.Errorf(written.Pos, "the relabelling gives %s two new names, %s and %s; a pair is written new/old", from, earlier, to)
		}
		renamed[old] = to
		rules[old.Channel] = append(rules[old.Channel], r)
		pairs = append(pairs, to+"/"+from)
	}
	for _, list := range rules {
		sortRules(list)
	}
	return s.filter(&Filter{rules: rules, text: "[" + strings.Join(pairs, ", ") + "]"}), s.Spend(len(pairs))
}
