package ioa

// The grammar, by recursive descent. docs/diagnose.md states it.

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parsing"
)

// The limits on a file, beside those on its size and tokens.
const (
	maxTransitions = 4_000_000 // in all, with each "any" written out
	maxComponents  = 100       // of one system
)

// A Definition is a system or a machine. An automaton is a system of one component.
type Definition struct {
	Name    string
	System  *System
	Machine *Machine
}

// A name is a word or a string, with its place. The zero name is none.
type name struct {
	text string
	pos  diag.Pos
}

func (n name) given() bool    { return n.pos.Source != nil }
func (n name) String() string { return show(n.text) }

func show(text string) string { return diag.Shorten(Spell(text), 60) }

// A rule is a transition as written. It has no from for "any", and no to for "same".
type rule struct {
	pos                      diag.Pos
	from, action, output, to name
}

type declared struct {
	name
	kind Kind
}

// A body is what stands between the braces.
type body struct {
	name, initial name
	mealy         bool
	states        []name
	actions       []declared
	rules         []rule
}

type parser struct {
	*parsing.Stream
	poll        *limit.Poller
	lastEnd     int
	transitions int
	defined     map[string]Definition
	places      map[string]diag.Pos
}

// Parse reads the definitions of a file, of which there is at least one.
func Parse(ctx context.Context, source *diag.Source) ([]Definition, error) {
	p := &parser{Stream: parsing.NewStream(ctx, source, scan), poll: limit.NewPoller(ctx), defined: map[string]Definition{}, places: map[string]diag.Pos{}}
	var all []Definition
	for len(all) == 0 || p.Token.Kind != parsing.End {
		d, err := p.definition()
		if err != nil {
			return nil, err
		}
		all, p.defined[d.Name] = append(all, d), d
		p.Accept(";")
	}
	return all, p.Err
}

func (p *parser) next() parsing.Token {
	p.lastEnd = p.Token.End()
	return p.Next()
}

func (p *parser) atLineEnd() bool {
	return p.Token.Kind == parsing.End || strings.ContainsAny(p.Source.Text[p.lastEnd:p.Token.Offset], "\r\n")
}

func (p *parser) name(wanted string) name {
	n := name{p.Token.Text, p.Pos()}
	switch {
	case p.Token.Kind == parsing.String:
		n.text, _ = strconv.Unquote(n.text) // the scanner has checked it
	case p.Token.Kind != parsing.Word:
		p.Unexpected(wanted)
	case p.Is(reserved...):
		p.FailAt(n.pos, "found the keyword %s, wanted %s; as a name it needs quotes", n.text, wanted)
	}
	p.next()
	return n
}

// onLine requires the line to go on.
func (p *parser) onLine(wanted string) {
	if p.atLineEnd() {
		p.FailAt(diag.Pos{Source: p.Source, Offset: p.lastEnd}, "found the end of the line, wanted %s", wanted)
	}
}

func (p *parser) nameOnLine(wanted string) name {
	p.onLine(wanted)
	return p.name(wanted)
}

func (p *parser) definition() (d Definition, err error) {
	if keywords := []string{"automaton", "system", "mealy"}; !p.Is(keywords...) {
		p.Unexpected(`"automaton", "system" or "mealy"`, keywords...)
	}
	keyword := p.next().Text
	title := p.name("the name of the " + keyword)
	if p.Err != nil {
		return d, p.Err
	} else if earlier, taken := p.places[title.text]; taken {
		return d, diag.Errorf(title.pos, "%s is defined twice", title).Also(earlier, "the first is here")
	}
	d.Name, p.places[title.text] = title.text, title.pos
	if keyword == "system" {
		d.System, err = p.system(title)
		return d, err
	}
	b := p.body(title, keyword == "mealy")
	if p.Err != nil {
		return d, p.Err
	}
	t, err := p.tabulate(b)
	if err != nil {
		return d, err
	} else if b.mealy {
		d.Machine = t.machine()
	} else {
		d.System = Alone(t.automaton())
	}
	return d, nil
}

func (p *parser) body(title name, mealy bool) *body {
	b := &body{name: title, mealy: mealy}
	p.Expect("{")
	for p.Err == nil && !p.Accept("}") {
		switch {
		case p.Is(",", ";"):
			p.next()
			continue
		case p.Token.Kind == parsing.End:
			p.FailAt(p.Pos(), `found the end of the file, wanted the "}" of %s`, title)
		case p.Is(declarations...):
			p.declaration(b)
		default:
			p.rule(b)
		}
		if !p.Is(",", ";", "}") && !p.atLineEnd() {
			p.Unexpected(`",", ";", "}" or the end of the line`)
		}
	}
	return b
}

func (p *parser) declaration(b *body) {
	pos, keyword := p.Pos(), p.next().Text
	if keyword == "initial" {
		if b.initial.given() {
			p.FailAt(pos, "%s already has the initial state %s", b.name, b.initial)
		}
		b.initial = p.nameOnLine("a state")
		return
	}
	kind := map[string]Kind{"input": Input, "inputs": Input, "internal": Internal}[keyword]
	if b.mealy && keyword != "states" && kind != Input {
		p.FailAt(pos, "a Mealy machine declares only its states, its initial state and its inputs")
	}
	var commas []bool
	for {
		if keyword == "states" {
			b.states = append(b.states, p.nameOnLine("a state"))
		} else {
			b.actions = append(b.actions, declared{p.nameOnLine("an action"), kind})
		}
		if commas = append(commas, p.Is(",")); p.Is(",") {
			p.next()
		}
		if p.atLineEnd() || p.Is(";", "}") {
			return
		} else if commas[0] != commas[len(commas)-1] { // or a transition after a comma would pass for three names
			p.FailAt(p.Pos(), `the list has both commas and spaces between its names; use one of them, and end it with ";" before a transition`)
		}
	}
}

func (p *parser) rule(b *body) {
	r := rule{pos: p.Pos()}
	if p.Is("automaton", "system", "mealy") && p.After(p.Peek()).Kind == parsing.Sign && !b.mealy {
		p.FailAt(r.pos, `found %s, wanted the "}" of %s`, p.Token, b.name)
	}
	if p.Is("any") {
		p.next()
	} else {
		r.from = p.name(`a transition, a declaration or "}"`)
	}
	r.action = p.nameOnLine("an action")
	if b.mealy {
		if p.onLine(`"/" and an output`); !p.Is("/") {
			p.Unexpected(`"/" and an output, as in A 0/1 B`)
		}
		p.next()
		r.output = p.nameOnLine("an output")
	} else if p.Is("/") {
		p.FailAt(p.Pos(), `found "/" in an automaton; a Mealy machine starts with "mealy"`)
	}
	target := "a target state" + diag.Suggest(r.from.text, slices.Values(declarations))
	if p.onLine(target); p.Is("same") {
		p.next()
	} else {
		r.to = p.name(target)
	}
	b.rules = append(b.rules, r)
}

func (p *parser) system(title name) (*System, error) {
	p.Expect("=")
	s, users := &System{Name: title.text}, map[string]user{}
	for more := true; more; more = p.Accept("x") || p.Accept("×") {
		part := p.name("an automaton or a system")
		d, known := p.defined[part.text]
		switch {
		case p.Err != nil:
			return nil, p.Err
		case !known:
			return nil, diag.Errorf(part.pos, "%s is not defined above%s", part, diag.Suggest(part.text, maps.Keys(p.defined)))
		case d.Machine != nil:
			return nil, diag.Errorf(part.pos, "%s is a Mealy machine; only automata are composed", part)
		}
		for _, c := range d.System.Components {
			if err := p.join(s, c, users, part.pos); err != nil {
				return nil, err
			}
		}
	}
	return s, p.Err
}

// A user is a component that has an action: its owner, if it has one.
type user struct {
	component string
	kind      Kind
}

// join adds a component to a system, if it is compatible with those before it.
func (p *parser) join(s *System, c *Automaton, users map[string]user, pos diag.Pos) error {
	if slices.Contains(s.Components, c) {
		return diag.Errorf(pos, "%s is in %s twice", show(c.Name), show(s.Name))
	} else if len(s.Components) == maxComponents {
		return diag.Errorf(pos, "%s has more than the limit of %d components", show(s.Name), maxComponents)
	}
	for _, action := range c.Actions {
		other, shared := users[action.Name]
		switch this := (user{c.Name, action.Kind}); {
		case shared && (this.kind == Internal || other.kind == Internal):
			if this.kind != Internal {
				this, other = other, this
			}
			return diag.Errorf(pos, "%s is internal to %s, but %s has it too; rename one, or make it an output", show(action.Name), show(this.component), show(other.component))
		case shared && this.kind == Output && other.kind == Output:
			return diag.Errorf(pos, "%s is an output of both %s and %s; rename one, or declare it an input", show(action.Name), show(other.component), show(c.Name))
		case !shared || this.kind == Output:
			users[action.Name] = this
		}
	}
	s.Components = append(s.Components, c)
	return p.poll.Spend(len(c.Actions))
}
