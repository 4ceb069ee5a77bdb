package cwb

// Writes agents, with their arguments in place of their parameters.

import (
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
)

// A value is an argument of an agent.
type value struct {
	// kind is "action"; "agent" or "set" for one that has been written out; or
	// "name" for a name of the script, whose kind depends on where it is used.
	kind string
	text string
	pos  diag.Pos
	// written defines an agent or a set that has been written out.
	written *piece
}

func (w *writer) global(n *name) value {
	return value{kind: "name", text: n.Text, pos: w.text.Pos(n.Pos)}
}

func (w *writer) value(n *name) value {
	if v, ok := w.values[n.Text]; ok {
		return v
	}
	return w.global(n)
}

// definition finds what a value names, where it is used as the given kind.
func (w *writer) definition(kind string, v value) (step, bool) {
	if v.kind != "name" {
		w.fail(v.pos, "this argument is passed to a parameter that is used as %s, but it is none", article(kind))
		return step{}, false
	}
	return w.lookup(kind, v.text, v.pos)
}

func article(kind string) string {
	if kind == "agent" {
		return "an agent"
	}
	return "a " + kind
}

// action gives the action that is written at a position, in the modelling language.
func (w *writer) action(text string, at parsing.Position) string {
	label, complement := strings.CutPrefix(text, "'")
	switch v, isParam := w.values[label]; {
	case isParam:
		var passed bool
		label, passed = strings.CutPrefix(v.text, "'")
		complement = complement != passed
	case w.newCentury && label == "tau":
		w.fail(w.text.Pos(at), "an action named tau is not supported in this format, where it would be visible; the silent action is t")
	case w.newCentury && label == "t":
		label = "tau"
	case !w.newCentury && label == "eps":
		w.fail(w.text.Pos(at), "eps is the empty observation, which only a weak modality can have")
	}
	if !complement || label == "tau" && !w.newCentury {
		return label
	}
	if label == "tau" {
		w.fail(w.text.Pos(at), "the silent action has no complement")
	}
	return "'" + label
}

func (w *writer) process(p *process) {
	w.prefixed(p.First)
	for _, next := range p.Rest {
		w.Add(" ", next.Operator, " ")
		w.prefixed(next.Right)
	}
}

func (w *writer) prefixed(p *prefixed) {
	// In the New Century a restriction binds more loosely than a prefix, and a relabelling more tightly.
	loose := -1
	if w.newCentury && p.Prefixes != nil {
		loose = slices.IndexFunc(p.Postfix, func(op *postfix) bool { return op.Restrict != nil })
	}
	if loose >= 0 {
		w.put(w.text.Pos(p.Prefixes[0].Pos), "(")
	}
	for _, prefix := range p.Prefixes {
		w.put(w.text.Pos(prefix.Pos), w.action(prefix.Text, prefix.Pos), ".")
	}
	switch o, at := p.Operand, w.text.Pos(p.Operand.Pos); {
	case o.Nil:
		w.put(at, "0")
	case o.Group != nil:
		w.put(at, "(")
		w.process(o.Group)
		w.Add(")")
	default:
		w.put(at, w.call(o))
	}
	for i, op := range p.Postfix {
		if i == loose {
			w.Add(")")
		}
		if at := w.text.Pos(op.Pos); op.Restrict != nil {
			w.put(at, ` \ `)
			w.restriction(op.Restrict)
		} else {
			w.relabelling(op.Relabel, at)
		}
	}
}

func (w *writer) call(o *operand) string {
	if _, isParam := w.values[o.Agent.Text]; isParam && o.Args != nil {
		w.fail(w.text.Pos(o.Pos), "the parameter %s cannot take arguments", o.Agent.Text)
	}
	args := make([]value, len(o.Args))
	for i, arg := range o.Args {
		args[i] = w.argument(arg)
	}
	return w.agent(w.value(o.Agent), args)
}

func (w *writer) argument(a *argument) value {
	if a.Action != nil {
		return value{kind: "action", text: w.action(a.Action.Text, a.Action.Pos), pos: w.text.Pos(a.Action.Pos)}
	}
	inner := w.newWriter(w.text)
	if a.Set != nil {
		if i := slices.IndexFunc(a.Set.List, w.isParameter); i >= 0 {
			w.warn(w.text.Pos(a.Set.List[i].Pos), "as in version 7.0, %s is an action here and not the parameter, because the set is an argument", a.Set.List[i].Text)
		}
		inner.actions(a.Set.Pos, a.Set.List)
		return inner.anonymous("set", "Set", w.text.Pos(a.Set.Pos))
	}
	if p := a.Process.First; p.Operand.Agent != nil && len(a.Process.Rest)+len(p.Prefixes)+len(p.Postfix)+len(p.Operand.Args) == 0 {
		v := w.value(p.Operand.Agent)
		if v.kind == "set" {
			w.warnOfNamesake("set", p.Operand.Agent)
		}
		return v
	}
	inner.values = w.values
	inner.process(a.Process)
	return inner.anonymous("agent", "Agent", w.text.Pos(a.Process.Pos))
}

func (w *writer) isParameter(a *action) bool {
	_, ok := w.values[strings.TrimPrefix(a.Text, "'")]
	return ok
}

// warnOfNamesake is for the places where the Workbench overlooks a parameter, and so takes a definition of the same name.
func (w *writer) warnOfNamesake(kind string, n *name) {
	if _, ok := w.bound[key{kind, n.Text}]; ok {
		w.warn(w.text.Pos(n.Pos), "%s is taken to be the parameter, but version 7.0 takes the script's %s of that name here", n.Text, kind)
	}
}

// anonymous defines an agent or a set as all that w has written, unless an equal one has been.
func (w *writer) anonymous(kind, base string, at diag.Pos) value {
	k := key{"anonymous " + kind, w.String()}
	if w.instances[k] == nil {
		body := w.Translation
		w.Translation, w.key = &diag.Translation{}, key{kind, w.invent(base, nil, at)}
		w.put(at, kind, " ", w.name, " = ")
		w.Append(body)
		w.commit()
		w.instances[k] = w.piece
	}
	return value{kind, w.instances[k].name, at, w.instances[k]}
}

// agent gives the name of the instance of an agent for some arguments.
func (w *writer) agent(v value, args []value) string {
	if v.kind == "agent" {
		return w.needs(v.written)
	}
	s, ok := w.definition("agent", v)
	if ok && s.Agent == nil {
		w.lacks(v.pos, "the agent %s is made by the command %s, which is not supported", v.text, s.Word)
	}
	if !ok || s.Agent == nil || !w.arity(v.pos, "agent", v.text, s.Agent.Params, len(args)) {
		return v.text
	}
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = arg.text
		if wantsAction := s.Agent.Params[i].Action != nil; wantsAction && arg.kind != "action" {
			w.fail(arg.pos, "found an agent or a set, wanted an action for a parameter in lower case")
		} else if !wantsAction && arg.kind == "action" {
			w.fail(arg.pos, "found an action, wanted an agent or a set for a parameter in upper case")
		}
	}
	return w.instance(s, texts, v.pos, func(body *writer) {
		seen := map[string]bool{}
		body.values = make(map[string]value, len(args))
		for i, p := range s.Agent.Params {
			body.values[body.parameter(p, seen)] = args[i]
		}
		body.put(s.text.Pos(s.Agent.Name.Pos), body.name, " = ")
		body.process(s.Agent.Body)
		body.commit()
	})
}

// set gives the name of a set.
func (w *writer) set(v value) string {
	if v.kind == "set" {
		return w.needs(v.written)
	}
	s, ok := w.definition("set", v)
	if !ok {
		return v.text
	}
	return w.instance(s, nil, v.pos, func(body *writer) {
		body.put(s.text.Pos(s.Set.Name.Pos), "set ", body.name, " = ")
		body.actions(s.Set.Body.Pos, s.Set.Body.List)
		body.commit()
	})
}

func (w *writer) actions(at parsing.Position, list []*action) {
	w.put(w.text.Pos(at), "{")
	for i, a := range list {
		if i > 0 {
			w.Add(", ")
		}
		text := w.action(a.Text, a.Pos)
		if text == "tau" {
			w.fail(w.text.Pos(a.Pos), "a set or a restriction cannot hold the silent action")
		}
		w.put(w.text.Pos(a.Pos), text)
	}
	w.Add("}")
}

func (w *writer) restriction(r *restriction) {
	switch {
	case r.Action != nil:
		w.actions(r.Action.Pos, []*action{r.Action})
	case r.Set != nil:
		w.actions(r.Set.Pos, r.Set.List)
	default:
		// The parameters of an agent also stand for the actions of a set that it names.
		_, passed := w.values[r.Name.Text]
		if s, ok := w.bound[key{"set", r.Name.Text}]; ok && !passed && len(w.values) > 0 && w.spend(w.text.Pos(r.Name.Pos), len(s.Set.Body.List)) &&
			slices.ContainsFunc(s.Set.Body.List, w.isParameter) {
			w.reading(s.text).actions(s.Set.Body.Pos, s.Set.Body.List)
		} else {
			w.put(w.text.Pos(r.Name.Pos), w.set(w.value(r.Name)))
		}
	}
}

// reading gives a writer that goes on with w's statement and parameters, from another text.
func (w *writer) reading(text *foreign.Text) *writer {
	other := *w
	other.text = text
	return &other
}

func (w *writer) relabelling(r *relabelling, at diag.Pos) {
	if r.Name == nil {
		w.pairs(r.Pairs, at)
		return
	}
	s, ok := w.definition("relabelling", w.value(r.Name))
	if !ok {
		w.put(at, "[", w.value(r.Name).text, "]") // so that no whole agent has the same text
		return
	}
	if s.Relabel.Body.Name != nil {
		w.fail(s.text.Pos(s.Relabel.Body.Name.Pos), "found a name, wanted a pair such as new/old")
	}
	named := w.reading(s.text)
	if _, passed := w.values[r.Name.Text]; passed {
		w.warnOfNamesake("relabelling", r.Name)
		named.values = nil
	}
	named.pairs(s.Relabel.Body.Pairs, at)
}

func (w *writer) pairs(pairs []*renaming, at diag.Pos) {
	if pairs == nil {
		return
	}
	w.put(at, "[")
	renamed := map[string]bool{}
	for i, pair := range pairs {
		at := w.text.Pos(pair.New.Pos)
		to, toOutput := strings.CutPrefix(w.action(pair.New.Text, pair.New.Pos), "'")
		from, fromOutput := strings.CutPrefix(w.action(pair.Old.Text, pair.Old.Pos), "'")
		switch {
		case !w.spend(at, 1):
			return
		case renamed[from] && !w.newCentury:
			continue // the first pair for a name counts
		case from == "tau":
			w.fail(w.text.Pos(pair.Old.Pos), "the silent action cannot be relabelled")
		case toOutput != fromOutput && to != "tau":
			w.fail(at, "a relabelling that turns a name into a co-name is not supported")
		case i > 0:
			w.Add(", ")
		}
		renamed[from] = true
		w.put(at, to, "/", from)
	}
	w.Add("]")
}
