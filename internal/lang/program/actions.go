package program

// Action sets, as restrictions, hidings and modalities use them.

import (
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/survey"
	"ccscheck/internal/lang/syntax"
	"ccscheck/internal/lang/value"
	"ccscheck/lts"
)

// maxMembers bounds one union of action sets, and the declared sets of a model together.
const maxMembers = 1_000_000

// An ActionSet is a union of members.
type ActionSet struct {
	members []member
}

type member struct {
	pos diag.Pos
	// A member is a named set, a parameter of the prop around it, or else a pattern.
	named           *namedSet
	isParam         bool
	param           int
	pattern         Pattern
	indices, values []Expr
}

// A Pattern matches actions. Its indices and values may be [value.Wildcard], or have it inside.
type Pattern struct {
	Pos diag.Pos
	// A literal pattern matches the label with exactly this Text. Tau is one.
	Literal bool
	Text    string

	Output  bool
	Channel string
	// Heap holds the indices and the values.
	Heap    *value.Heap
	Indices []value.Value
	// Values is nil if the pattern gives none.
	Values []value.Value
	// Exact says that the action has no further indices.
	Exact bool
	// Parsed, if set, stands for the indices and values of a pattern that came as text.
	Parsed *lts.Action
	// Declared says that the pattern is a member of a named set.
	Declared bool
}

type namedSet struct {
	name       string
	pos        diag.Pos
	set        ActionSet
	slots      int
	busy, done bool
	patterns   []Pattern
}

// Patterns evaluates a set. Inside a prop, param gives the sets that were passed to it.
func (m *Machine) Patterns(set *ActionSet, env Env, param func(int) ([]Pattern, error)) ([]Pattern, error) {
	if len(set.members) == 1 {
		return m.member(set.members[0], env, param)
	}
	// Without this, sets that are built from sets would double at each level.
	seen := make(map[string]bool, len(set.members))
	var all []Pattern
	visited := 0
	for _, member := range set.members {
		patterns, err := m.member(member, env, param)
		if err != nil {
			return nil, err
		}
		if visited += len(patterns); m.declared+visited > maxMembers {
			return nil, diag.Errorf(member.pos, "the action sets, written out, have more than the limit of 1,000,000 members")
		}
		for _, p := range patterns {
			if key := p.String(); !seen[key] {
				seen[key] = true
				all = append(all, p)
			}
		}
		if err := m.Spend(4 * len(patterns)); err != nil {
			return nil, err
		}
	}
	if m.declaring {
		m.declared += visited
	}
	return all, nil
}

func (m *Machine) member(member member, env Env, param func(int) ([]Pattern, error)) (patterns []Pattern, err error) {
	if err := m.Enter(member.pos); err != nil {
		return nil, err
	}
	defer m.Leave()
	if member.isParam {
		return param(member.param)
	}
	if member.named != nil {
		return member.named.get(m, member.pos)
	}
	p := member.pattern
	if len(member.indices)+len(member.values) == 0 {
		return []Pattern{p}, nil
	}
	p.Heap = m.Heap
	if p.Indices, err = m.EvalAll(member.indices, env, 0); err != nil {
		return nil, err
	}
	p.Values, err = m.EvalAll(member.values, env, 0)
	return []Pattern{p}, err
}

func (s *namedSet) get(m *Machine, use diag.Pos) (patterns []Pattern, err error) {
	if s.done {
		return s.patterns, nil
	}
	if s.busy {
		return nil, diag.Errorf(use, "the set %s contains itself", s.name)
	}
	s.busy = true
	s.patterns, err = m.Patterns(&s.set, make(Env, s.slots), nil)
	if s.set.Name() == "" { // another set's patterns are marked already
		for i := range s.patterns {
			s.patterns[i].Declared = true
		}
	}
	s.busy, s.done = false, err == nil
	return s.patterns, err
}

var escapeQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// String gives the pattern as it would be written.
func (p Pattern) String() string {
	switch {
	case p.Literal && p.Text == "tau":
		return p.Text
	case p.Literal:
		return `"` + escapeQuotes.Replace(p.Text) + `"`
	}
	return p.Action().String()
}

// Action gives the structure of a pattern that is not literal.
func (p Pattern) Action() lts.Action {
	if p.Parsed != nil {
		return *p.Parsed
	}
	action := lts.Action{Direction: lts.Input, Channel: p.Channel, Indices: p.Heap.Trees(p.Indices), Values: p.Heap.Trees(p.Values)}
	if p.Output {
		action.Direction = lts.Output
	}
	return action
}

func (l *loader) declareSet(u *unit, s *syntax.Set) {
	definition := &namedSet{name: s.Name.Text, pos: u.Pos(s.Name.Pos)}
	if first := l.sets[s.Name.Text]; first != nil {
		l.twice("set", s.Name.Text, first.pos, definition.pos)
	}
	l.sets[s.Name.Text] = definition
	l.define = append(l.define, func() {
		w := l.newWalker(u)
		definition.set = *w.actionSet(s.Value)
		definition.slots = w.scope.slots
	})
	l.evaluate = append(l.evaluate, func(m *Machine) {
		_, err := definition.get(m, definition.pos)
		Check(err)
	})
}

func (w *walker) actionSet(s *syntax.ActionSet) *ActionSet {
	if s.Name != nil {
		return w.members([]*syntax.Member{{Pos: s.Name.Pos, Set: s.Name}})
	}
	return w.members(s.Members)
}

func (w *walker) members(list []*syntax.Member) *ActionSet {
	set := &ActionSet{make([]member, 0, len(list))}
	for _, written := range list {
		if w.halted(0) {
			break
		}
		m := &member{pos: w.unit.Pos(written.Pos)}
		if written.Text != nil {
			w.checkUnnamed(written.Text)
			w.mentionLabel(written.Text)
		}
		w.unit.noteNamed(written)
		switch action := written.Input; {
		case written.Set != nil:
			w.setName(m, written.Set)
		case written.Tau:
			m.pattern = Pattern{Literal: true, Text: "tau"}
		case written.Text != nil:
			m.pattern = Pattern{Literal: true, Text: written.Text.Text()}
		default:
			if written.Output != nil {
				action = written.Output
			}
			w.mentionShared(action.Port.Channel.Pos, survey.Channel, action.Port.Channel.Text)
			m.pattern = Pattern{Output: written.Output != nil, Channel: action.Port.Channel.Text}
			m.indices, m.values = w.wildcards(action.Port.Indices), w.wildcards(action.Values)
		}
		m.pattern.Pos = m.pos
		w.note(m.pattern.String())
		set.members = append(set.members, *m)
	}
	w.note("set", len(list))
	return set
}

func (u *unit) noteNamed(m *syntax.Member) {
	switch {
	case u.bareLabels == nil:
	case m.Text != nil:
		u.bareLabels[m.Text.Text()] = true
	case m.Input != nil && len(m.Input.Port.Indices)+len(m.Input.Values) == 0:
		u.bareLabels[m.Input.Port.Channel.Text] = true
	}
}

func (w *walker) setName(m *member, name *syntax.Name) {
	w.note(name.Text)
	w.offerSets(name.Pos)
	if index, ok := w.formulas.params[name.Text]; ok {
		m.isParam, m.param = true, index
		w.mention(name.Pos, w.paramSymbol(index))
		w.useParam(index, name, setParam)
	} else if m.named = w.sets[name.Text]; m.named != nil {
		w.mentionShared(name.Pos, survey.Set, name.Text)
	} else {
		hint := w.suggest(name.Text, keysOf(w.sets, w.formulas.params))
		if w.data[name.Text] != nil {
			hint = "; it names data, and an action set is declared with `set`"
		}
		w.errorf(name.Pos, "unknown action set %s%s", name.Text, hint)
	}
}

// wildcards compiles indices or values, which may be `_` or have it inside.
func (w *walker) wildcards(list []*syntax.Expr) []Expr {
	compiled := make([]Expr, len(list))
	for i, e := range list {
		compiled[i] = w.compile(w.element(e, true))
	}
	w.note("list", len(list))
	return compiled
}

// Name gives the name of the declared set that s consists of, or "".
func (s *ActionSet) Name() string {
	if len(s.members) == 1 && s.members[0].named != nil {
		return s.members[0].named.name
	}
	return ""
}
