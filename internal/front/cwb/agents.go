package cwb

// Writes agents, with their arguments in place of their parameters.

import (
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
)

// A value is an argument of an agent.
type value struct {
	// kind is "action"; "agent" or "set" for one that has been written out; or
	// "name" for a name of the script, whose kind depends on where it is used.
	kind string
	text string
	pos  diag.Pos
}

func (w *writer) global(n *name) value { return value{"name", n.Text, w.text.Pos(n.Pos)} }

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
		if complement && label == "tau" {
			w.fail(v.pos, "tau is passed to a parameter whose complement is used, and tau has none")
		}
		complement = complement != passed
	case w.newCentury && label == "tau":
		w.fail(w.text.Pos(at), "an action named tau is not supported in this format, where it would be visible; the silent action is t")
	case w.newCentury && label == "t":
		label = "tau"
	case !w.newCentury && label == "eps":
		w.fail(w.text.Pos(at), "eps is the empty observation, which only a weak modality can have")
	}
	if !complement {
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
	for _, op := range p.Postfix {
		if at := w.text.Pos(op.Pos); op.Restrict != nil {
			w.put(at, ` \ `)
			w.restriction(op.Restrict)
		} else {
			w.put(at, "[")
			w.relabelling(op.Relabel)
			w.Add("]")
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
		return value{"action", w.action(a.Action.Text, a.Action.Pos), w.text.Pos(a.Action.Pos)}
	}
	inner := w.newWriter(w.text)
	inner.values = w.values
	if a.Set != nil {
		inner.actions(a.Set.Pos, a.Set.List)
		return inner.anonymous("set", "Set", w.text.Pos(a.Set.Pos))
	}
	if p := a.Process.First; p.Operand.Agent != nil && len(a.Process.Rest)+len(p.Prefixes)+len(p.Postfix)+len(p.Operand.Args) == 0 {
		return w.value(p.Operand.Agent)
	}
	inner.process(a.Process)
	return inner.anonymous("agent", "Agent", w.text.Pos(a.Process.Pos))
}

// anonymous defines an agent or a set as all that w has written, unless an equal one has been.
func (w *writer) anonymous(kind, base string, at diag.Pos) value {
	k := key{"anonymous " + kind, w.String()}
	if w.instances[k] == "" {
		w.instances[k] = w.invent(base, nil, at)
		whole := w.newWriter(w.text)
		whole.put(at, kind, " ", w.instances[k], " = ")
		whole.Append(w.Translation)
		whole.commit()
	}
	return value{kind, w.instances[k], at}
}

// agent gives the name of the instance of an agent for some arguments.
func (w *writer) agent(v value, args []value) string {
	if v.kind == "agent" {
		return v.text
	}
	s, ok := w.definition("agent", v)
	if ok && s.Agent == nil {
		w.fail(v.pos, "the agent %s is made by the command min, which is not supported", v.text)
	}
	if w.err != nil || !w.arity(v.pos, "agent", v.text, s.Agent.Params, len(args)) {
		return ""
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
	return w.instance(key{"agent", v.text}, texts, v.pos, func(name string) {
		body, seen := w.newWriter(s.text), map[string]bool{}
		body.values = make(map[string]value, len(args))
		for i, p := range s.Agent.Params {
			body.values[body.parameter(p, seen)] = args[i]
		}
		body.put(s.text.Pos(s.Agent.Name.Pos), name, " = ")
		body.process(s.Agent.Body)
		body.commit()
	})
}

// set gives the name of a set.
func (w *writer) set(v value) string {
	if v.kind == "set" {
		return v.text
	}
	s, ok := w.definition("set", v)
	if !ok {
		return ""
	}
	return w.instance(key{"set", v.text}, nil, v.pos, func(name string) {
		body := w.newWriter(s.text)
		body.put(s.text.Pos(s.Set.Name.Pos), "set ", name, " = ")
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
		w.put(w.text.Pos(r.Name.Pos), w.set(w.value(r.Name)))
	}
}

func (w *writer) relabelling(r *relabelling) {
	if r.Name != nil {
		s, ok := w.definition("relabelling", w.value(r.Name))
		if ok && s.Relabel.Body.Name != nil {
			w.fail(s.text.Pos(s.Relabel.Body.Name.Pos), "found a name, wanted a pair such as new/old")
		} else if ok {
			(&writer{translator: w.translator, Translation: w.Translation, text: s.text}).relabelling(s.Relabel.Body)
		}
		return
	}
	for i := 0; i < len(r.Pairs) && w.err == nil; i++ {
		pair := r.Pairs[i]
		at := w.text.Pos(pair.New.Pos)
		to, toOutput := strings.CutPrefix(w.action(pair.New.Text, pair.New.Pos), "'")
		from, fromOutput := strings.CutPrefix(w.action(pair.Old.Text, pair.Old.Pos), "'")
		switch {
		case from == "tau":
			w.fail(w.text.Pos(pair.Old.Pos), "the silent action cannot be relabelled")
		case toOutput != fromOutput && to != "tau":
			w.fail(at, "a relabelling that turns a name into a co-name is not supported")
		case i > 0:
			w.Add(", ")
		}
		w.put(at, to, "/", from)
	}
}
