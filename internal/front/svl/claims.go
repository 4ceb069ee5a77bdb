package svl

// Claims, one for each of their settings.

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ccscheck/internal/base/diag"
)

const maxClaims = 1000

// expand adds a claim under each way to complete some settings. Shown has those that the title must tell.
func (l *loader) expand(c *claim, fixed []Constant, shown []string, f *File) {
	var at place
	for _, setting := range fixed {
		at.locals = &scope{name: setting.Text, number: setting.Value, used: c.used, outer: at.locals}
	}
	switch {
	case l.err != nil:
	case len(f.Claims) == maxClaims:
		l.fail(c.Pos, "there are more than the limit of 1,000 claims")
	case len(fixed) == len(c.settings):
		resolved := l.program(fixed, c.delays).claim(c, fixed)
		for i := 0; i < len(c.delays) && !c.titled; i++ {
			shown = append(shown, c.delays[i].before.Text+" < "+c.delays[i].after.Text)
		}
		if shown != nil {
			resolved.Title += " (" + strings.Join(shown, ", ") + ")"
		}
		f.Claims = append(f.Claims, resolved)
	default:
		b := c.settings[len(fixed)]
		l.checkSetting(b)
		r := l.setting(fixed)
		values := r.valuesOf(b, at)
		if len(values) == 0 {
			l.fail(b.Pos, "%s has no values, so the claim says nothing", b.Text)
		}
		for i, value := range values {
			told := slices.Clip(shown)
			if b.span != nil {
				told = append(told, b.Text+" = "+strconv.FormatInt(value, 10))
			} else if !b.fixed || !c.titled {
				told = append(told, b.Text+" = "+b.texts[i])
			}
			if r.enter(b.Pos) {
				l.expand(c, append(slices.Clip(fixed), Constant{b.Name, value}), told, f)
			}
			r.leave()
		}
	}
}

// checkSetting refuses a setting that would change nothing, as a misspelt constant would.
func (l *loader) checkSetting(b binder) {
	if l.values[b.Text].value != nil {
		return
	}
	if d, ok := l.declared[b.Text]; ok {
		l.fail(b.Pos, "%s is %s that cannot be set", b.Text, d.sort)
	} else if b.fixed {
		l.fail(b.Pos, "there is no constant %s%s", b.Text, diag.Suggest(b.Text, maps.Keys(l.values)))
	}
}

func (r *resolver) claim(c *claim, fixed []Constant) *Claim {
	resolved := c.Claim
	resolved.Program = r.Program
	var at place
	for _, setting := range fixed {
		if _, isConstant := r.values[setting.Text]; !isConstant {
			at.locals = &scope{name: setting.Text, pos: setting.Pos, number: setting.Value, used: c.used, outer: at.locals}
			resolved.Settings = append(resolved.Settings, setting)
		}
	}
	switch {
	case r.err != nil:
		return &resolved
	case c.Kind == Refines || c.Kind == Equals:
		resolved.Sides, resolved.Context = [2]*Stmt{r.code(c.sides[0], at), r.code(c.sides[1], at)}, r.context(c.context, at)
	case r.Main == nil && (c.Kind == Finally || c.Kind == Reduces):
		r.fail(c.Pos, "this claim is about a program, and the file has none")
	case r.Main == nil && len(r.Instances()) == 0:
		r.fail(c.Pos, "this claim is about threads, and the file has none")
	case r.Main != nil && (c.Kind == Exclusive || c.Kind == LeadsTo && (!r.isTest(c.signals[0]) || !r.isTest(c.signals[1]))):
		r.fail(c.Pos, "this claim is about threads, and the file has a program instead")
	case c.Kind == Finally:
		resolved.Test = r.expr(c.test, at)
	case c.test != nil:
		resolved.Test = r.stateTest(c.test, at)
	}
	for _, e := range c.signals {
		if c.Kind == LeadsTo && r.isTest(e) {
			resolved.Signals, resolved.Anyone = append(resolved.Signals, Sighting{Test: r.stateTest(e, at)}), true
			continue
		}
		resolved.Signals = append(resolved.Signals, r.sighting(e, at, c.Kind == Never))
	}
	if c.Kind == LeadsTo && !resolved.Anyone && r.err == nil {
		for _, i := range resolved.Signals[0].From {
			if from, to := resolved.Signals[0], resolved.Signals[1]; !slices.Contains(to.From, i) {
				r.fail(c.signals[1].Pos, "%s signals %s but not %s; write `leads to any` if another thread may answer", i, from.Signal, to.Signal)
			}
		}
	}
	if c.Kind == Exclusive && r.err == nil {
		r.checkRivals(c, resolved.Signals)
	} else if c.Kind == Satisfies {
		resolved.Signals = r.allSightings(c.Pos)
	}
	words := strings.FieldsFunc(c.Formula.Text, func(r rune) bool { return !isNameByte(r) })
	for _, setting := range resolved.Settings {
		if !c.used[setting.Text] && !slices.Contains(words, setting.Text) {
			r.fail(setting.Pos, "%s is not a constant, and the claim does not use it%s", setting.Text, diag.Suggest(setting.Text, maps.Keys(r.values)))
		}
	}
	return &resolved
}

// isTest reports whether a side of `leads to` speaks of variables. The name of both a signal and a variable is the signal.
func (r *resolver) isTest(e *expr) bool {
	switch e.form {
	case nameForm, indexForm:
		gives := func(i *Instance) bool { return r.signalsOf(i.Thread.Body)[e.Text] }
		return r.shared[e.Text] != nil && !slices.ContainsFunc(r.Instances(), gives)
	case callForm:
		return e.Text == "min" || e.Text == "max"
	default:
		return true
	}
}

// stateTest resolves an expression that is to be evaluated in states, and so by no thread.
func (r *resolver) stateTest(e *expr, at place) *Expr {
	test := r.expr(e, at)
	test.Walk(func(e *Expr) {
		if e.Op != Ref || len(e.Args) == 0 {
			return
		}
		v, index := e.Variable, e.Args[0]
		if index.Op == Number && !v.Indices.Has(index.Value) {
			r.fail(e.Pos, "the index %d is outside the range %s of %s", index.Value, v.Indices, v.Text)
		} else if index.Op != Number && v.Dirty {
			r.fail(e.Pos, "%s is dirty, so in this claim its index must be a constant", v.Text)
		}
	})
	return test
}

// checkRivals refuses to exclude one thread from itself, where there are others. That would hold whatever the code.
// One instance of a thread with parameters passes, since a constant may have left it alone.
func (r *resolver) checkRivals(c *claim, signals []Sighting) {
	only := signals[0].From[0]
	for _, s := range signals {
		if slices.ContainsFunc(s.From, func(i *Instance) bool { return i != only }) {
			return
		}
	}
	if len(r.Instances()) > 1 && (len(only.Args) == 0 || len(only.Thread.Instances) > 1) {
		r.fail(c.signals[0].Pos, "this is about %s alone, so it says nothing; exclusive needs two threads that give its signals", only)
	}
}

// allSightings lists the signals of each thread, or those of the Main.
func (r *resolver) allSightings(pos diag.Pos) (all []Sighting) {
	threads := r.Threads
	if r.Main != nil {
		threads = []*Thread{{Body: r.Main}}
	}
	for _, t := range threads {
		for _, signal := range append(slices.Sorted(maps.Keys(r.signalsOf(t.Body))), Overflow, Error) {
			if (r.Main != nil || t.Instances != nil) && r.spend(pos, 1) {
				all = append(all, Sighting{Signal: signal, From: t.Instances})
			}
		}
	}
	return all
}

// signalsOf gives the signals that some code may give, with those of the overseers.
func (r *resolver) signalsOf(code *Stmt) map[string]bool {
	if r.signals == nil {
		r.signals = map[*Stmt]map[string]bool{}
	} else if known := r.signals[code]; known != nil {
		return known
	}
	signals, written := map[string]bool{}, map[*Variable]bool{}
	note := func(s *Stmt) {
		if s.Kind == Signal {
			signals[s.Signal] = true
		}
	}
	code.Walk(func(s *Stmt) {
		if note(s); s.Kind == Assign {
			written[s.Target.Variable] = true
		}
	})
	for _, o := range r.Overseers {
		if slices.ContainsFunc(o.Watched, func(v *Variable) bool { return written[v] }) {
			o.Body.Walk(note)
		}
	}
	r.signals[code] = signals
	return signals
}

// sighting resolves cs, cs[P] or cs[P, 1]. Marks lets it be a signal of a stopped thread.
func (r *resolver) sighting(e *expr, at place, marks bool) Sighting {
	if r.err != nil {
		return Sighting{}
	}
	s, among := Sighting{Signal: e.Text}, r.Instances()
	r.spend(e.Pos, len(among)/8)
	if e.form == callForm || e.form == indexForm && e.args[0].form != nameForm {
		r.fail(e.Pos, "wanted a signal, as in cs, cs[P] or cs[P, 1]")
	} else if e.form == indexForm {
		among = r.instances(e.args[0].Name, e.args[1:], at)
	}
	if marks && (e.Text == Overflow || e.Text == Error) {
		r.surveying.mentionSignal(e.Name, false)
		return Sighting{Signal: e.Text, From: among}
	}
	s.From = slices.DeleteFunc(among, func(i *Instance) bool { return !r.signalsOf(i.Thread.Body)[e.Text] })
	if len(s.From) > 0 || r.Main != nil && r.signalsOf(r.Main)[e.Text] {
		r.surveying.mentionSignal(e.Name, false)
		return s
	}
	known := map[string]bool{}
	for _, other := range r.allSightings(e.Pos) {
		known[other.Signal] = true
	}
	delete(known, Overflow)
	delete(known, Error)
	hint := diag.Suggest(e.Text, maps.Keys(known))
	if hint == "" && len(known) > 0 {
		hint = "; the signals are " + diag.Shorten(strings.Join(slices.Sorted(maps.Keys(known)), ", "), 80)
	}
	if known[e.Text] {
		r.fail(e.Pos, "that thread has no sig(%s)", e.Text)
	}
	if fault := diag.Errorf(e.Pos, "no thread has sig(%s)%s", e.Text, hint); r.surveying.isInCode(e.Text) {
		r.stop(fault)
	} else {
		r.stopSurely(fault)
	}
	return s
}

func (r *resolver) context(e *expr, at place) *Context {
	index := slices.IndexFunc(r.file.contexts, func(c *contextDecl) bool { return c.Text == e.Text })
	if index < 0 {
		r.unknown(e.Name, "a context", at)
		return nil
	}
	declared := r.file.contexts[index]
	r.surveying.mentionDeclared(e.Name)
	if len(e.args) != len(declared.params) {
		r.fail(e.Pos, "%s takes %s, and has %d", e.Text, diag.Count(len(declared.params), "argument"), len(e.args))
		return nil
	}
	var inside place
	for i, param := range declared.params {
		inside.locals = r.extend(inside.locals, param, scope{number: r.number(e.args[i], at)}, "parameters")
	}
	c := &Context{Pos: declared.Pos, Atomic: declared.atomic}
	for _, a := range declared.accesses {
		r.each(a.binders, inside, nil, func(at place, _ []int64) {
			if a.filter != nil && r.number(a.filter, at) == 0 {
				return
			}
			for _, cell := range r.cells(a.target, at) {
				all := cell.Variable.Values
				values := cmp.Or(r.span(a.values, at), all)
				if !all.Has(values.Low) || !all.Has(values.High) {
					r.fail(a.target.Pos, "the values %s are outside the range %s of %s", values, all, a.target.Text)
				}
				c.Accesses = append(c.Accesses, Access{a.target.Pos, cell, a.writes, a.during, *values})
			}
		})
	}
	return c
}

// addAssertions claims that no assertion fails, if the code has one and no claim speaks of them.
func (l *loader) addAssertions(f *File) {
	p := f.Program
	if l.err != nil || p.Main == nil && len(p.Instances()) == 0 || slices.ContainsFunc(f.Claims, func(c *Claim) bool { return c.Kind == Assertions }) {
		return
	}
	all := &Stmt{Body: []*Stmt{cmp.Or(p.Main, &Stmt{})}}
	for _, t := range p.Threads {
		all.Body = append(all.Body, t.Body)
	}
	for _, o := range p.Overseers {
		all.Body = append(all.Body, o.Body)
	}
	var first *Stmt
	all.Walk(func(s *Stmt) {
		if s.Kind == Assert {
			first = cmp.Or(first, s)
		}
	})
	if first != nil {
		f.Claims = append(f.Claims, &Claim{Pos: first.Pos, Title: "assertions", Expected: true, Kind: Assertions, Program: p})
	}
}
