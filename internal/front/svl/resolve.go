package svl

// From a file's declarations to a program.

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parsing"
)

const (
	maxInstances = 1000
	// maxDirty bounds the range of a dirty variable, since a read may give any of it.
	maxDirty = 1 << 16
)

// Options adjusts [Load].
type Options struct {
	// Constants replaces the expressions of the constants with these names. Unless
	// SpareConstants is set, the file must have them all.
	Constants      map[string]string
	SpareConstants bool
	// Delays adds to those of the file. Each is written as a < b.
	Delays []string
}

// A loader holds what all the programs of a file share.
type loader struct {
	file     *file
	declared map[string]declared
	values   map[string]constant
	macros   map[string]*macro
	programs map[string]*resolver // by their constants and delays

	poll        *limit.Poller
	size, depth int
	err         error
	surveying   *surveying // nil unless the file is read by [Survey]
}

type declared struct {
	pos  diag.Pos
	sort string
}

// A resolver makes one program.
type resolver struct {
	*loader
	*Program
	constants  map[string]int64
	evaluating map[string]bool
	shared     map[string]*Variable
	signals    map[*Stmt]map[string]bool // of each body that a claim has asked about
}

// Load reads a file. It stops at the first error.
func Load(ctx context.Context, source *diag.Source, opts Options) (*File, error) {
	f, err := parse(ctx, source)
	if err != nil {
		return nil, err
	}
	l := newLoader(ctx, f)
	l.declareAll()
	l.give(ctx, opts)
	result := &File{Source: source, Program: l.program(nil, nil).Program}
	for _, c := range f.claims {
		l.expand(c, nil, nil, result)
	}
	l.addAssertions(result)
	if l.err != nil {
		return nil, l.err
	}
	return result, nil
}

func newLoader(ctx context.Context, f *file) *loader {
	return &loader{
		file: f, declared: map[string]declared{}, values: map[string]constant{}, macros: map[string]*macro{},
		programs: map[string]*resolver{}, poll: limit.NewPoller(ctx),
	}
}

func (l *loader) stop(err error) {
	if l.err == nil {
		l.err = err
	}
}

func (l *loader) fail(pos diag.Pos, format string, args ...any) {
	if l.err == nil {
		l.err = diag.Errorf(pos, format, args...)
	}
}

func (l *loader) declareAll() {
	declare := func(name Name, sort string) {
		if first, ok := l.declared[name.Text]; ok && l.err == nil {
			earlier, later := first.pos, name.Pos
			if earlier.Offset > later.Offset {
				earlier, later = later, earlier
			}
			l.stopSurely(diag.Errorf(later, "%s is declared twice", name.Text).Also(earlier, "it was first declared here"))
			l.settle(inDeclarations)
		}
		l.declared[name.Text] = declared{name.Pos, sort}
	}
	f := l.file
	for _, c := range f.constants {
		declare(c.Name, "a constant")
		l.values[c.Text] = c
	}
	for _, m := range f.macros {
		declare(m.Name, "a macro")
		l.macros[m.Text] = m
	}
	for _, d := range f.variables {
		declare(d.Name, "a variable")
	}
	for _, t := range f.threads {
		declare(t.Name, "a thread")
	}
	for _, o := range f.overseers {
		declare(o.Name, "an overseer")
	}
	for _, c := range f.contexts {
		declare(c.Name, "a context")
	}
	if f.program != nil && len(f.threads) > 0 {
		l.fail(f.threads[0].Pos, "a file has threads or a program, not both")
		l.settle(inDeclarations)
	}
}

// give reads what the options add to the file.
func (l *loader) give(ctx context.Context, opts Options) {
	read := func(name, text string, production func(*parser)) {
		p := &parser{Stream: parsing.NewStream(ctx, &diag.Source{Name: name, Text: text}, scan)}
		if production(p); p.Token.Kind != parsing.End {
			p.Unexpected("no more")
		}
		l.stop(p.Err)
	}
	for _, name := range slices.Sorted(maps.Keys(opts.Constants)) {
		if c := l.values[name]; c.value != nil {
			read("-D "+name, opts.Constants[name], func(p *parser) { c.value = p.expr() })
			l.values[name] = c
		} else if _, isMember := l.values[name]; isMember && !opts.SpareConstants {
			l.stop(fmt.Errorf("%s is a member of an enum in %s, and cannot be set", name, l.file.source.Name))
		} else if !opts.SpareConstants {
			l.stop(fmt.Errorf("%s has no constant %s%s", l.file.source.Name, name, diag.Suggest(name, maps.Keys(l.values))))
		}
	}
	for _, text := range opts.Delays {
		read("--delay", text, func(p *parser) { l.file.delays = append(l.file.delays, list(p, p.delay)...) })
	}
}

// setting gives a resolver that knows only constants. Some are fixed, and the rest follow from those.
func (l *loader) setting(fixed []Constant) *resolver {
	r := &resolver{loader: l, Program: &Program{}, constants: map[string]int64{}, evaluating: map[string]bool{}, shared: map[string]*Variable{}}
	for _, c := range fixed {
		if _, isDeclared := l.values[c.Text]; isDeclared {
			r.constants[c.Text] = c.Value
		}
	}
	return r
}

func (r *resolver) constant(name Name) (int64, bool) {
	c, isDeclared := r.values[name.Text]
	value, known := r.constants[name.Text]
	switch {
	case known || !isDeclared:
		return value, known
	case c.value == nil:
		return c.place, true
	case r.evaluating[name.Text]:
		r.fail(name.Pos, "the constant %s depends on itself", name.Text)
		return 0, true
	}
	r.evaluating[name.Text] = true
	r.constants[name.Text] = r.number(c.value, place{})
	return r.constants[name.Text], true
}

// program gives the resolver of a setting, and its program. Equal settings share one.
func (l *loader) program(fixed []Constant, delays []delay) *resolver {
	r := l.setting(fixed)
	for _, c := range l.file.constants {
		value, _ := r.constant(c.Name)
		r.Constants, l.size = append(r.Constants, Constant{c.Name, value}), l.size+1
		l.settle(inDeclarations)
	}
	var order []string
	for _, d := range delays {
		order = append(order, d.before.Text, d.after.Text)
	}
	key := fmt.Sprint(order, r.constants)
	if l.programs[key] == nil {
		l.programs[key] = r
		r.resolve(slices.Concat(l.file.delays, delays))
	}
	return l.programs[key]
}

func (r *resolver) resolve(delays []delay) {
	cells := 0
	for _, d := range r.file.variables {
		v := r.sharedVariable(d)
		if cells += len(v.Initial); cells > maxCells {
			r.fail(d.Pos, "the shared variables have more than the limit of 10,000 elements")
		}
		if cells <= maxCells {
			r.settle(inDeclarations)
		}
		if r.err != nil {
			return
		}
		r.shared[d.Text], r.Variables = v, append(r.Variables, v)
	}
	for _, o := range r.file.overseers {
		resolved := &Overseer{Name: o.Name, Body: r.code(o.body, place{})}
		for _, name := range o.watched {
			if resolved.Watched = append(resolved.Watched, r.shared[name.Text]); r.shared[name.Text] == nil {
				r.unknown(name, "a shared variable", place{})
				r.settle(inCode)
			}
		}
		r.Overseers = append(r.Overseers, resolved)
	}
	for i, t := range r.file.threads {
		if i == maxInstances {
			r.fail(t.Pos, "there are more than the limit of 1,000 threads")
			return
		}
		r.thread(t)
	}
	if r.file.program != nil {
		r.Main = r.code(r.file.program, place{})
	}
	r.resolveDelays(delays)
	r.settle(inClaims)
	if r.err != nil {
		return
	}
	grouped := map[string]bool{}
	for _, g := range r.file.groups {
		r.Groups = append(r.Groups, r.group(g, grouped))
		r.settle(inClaims)
	}
	// Groups change no verdict, so a claim's setting may leave out a thread that they name.
	if _, misfit := errors.AsType[*diag.Error](r.err); misfit && len(r.programs) > 1 {
		r.Groups, r.err = nil, nil
	}
}

func (r *resolver) sharedVariable(d *declaration) *Variable {
	v := r.variable(d, place{})
	v.Shared, v.Dirty = true, d.dirty != nil && r.number(d.dirty, place{}) != 0
	if v.Dirty && v.Values.Size() > maxDirty {
		r.fail(d.Pos, "%s is dirty, and has more than the limit of 65,536 values", d.Text)
	}
	for i := 0; i < len(v.Initial) && d.initial != nil; i++ {
		e := d.initial[i%len(d.initial)]
		if v.Initial[i] = r.number(e, place{}); !v.Values.Has(v.Initial[i]) {
			r.fail(e.Pos, "the value %d is outside the range %s of %s", v.Initial[i], v.Values, d.Text)
		}
	}
	return v
}

// valuesOf lists the values of a binder. An empty span has none.
func (r *resolver) valuesOf(b binder, at place) (values []int64) {
	for _, e := range b.list {
		values = append(values, r.number(e, at))
	}
	if b.span != nil {
		low, high := r.number(b.span.low, at), r.number(b.span.high, at)
		for value := low; low <= value && value <= high && r.err == nil; value++ {
			if values = append(values, value); len(values) > maxCells {
				r.fail(b.Pos, "%s has more than the limit of 10,000 values", b.Text)
			}
		}
	}
	return values
}

// each visits every way to give some binders their values.
func (r *resolver) each(binders []binder, at place, values []int64, visit func(place, []int64)) {
	if len(binders) == 0 {
		visit(at, slices.Clone(values))
		return
	}
	for _, value := range r.valuesOf(binders[0], at) {
		if r.enter(binders[0].Pos) {
			r.each(binders[1:], place{locals: &scope{name: binders[0].Text, pos: binders[0].Pos, number: value, outer: at.locals}}, append(values, value), visit)
		}
		r.leave()
	}
}

func (r *resolver) thread(t *thread) {
	if len(t.params) > maxNames {
		r.fail(t.params[maxNames].Pos, "there are more than the limit of 1,000 parameters")
		return
	}
	resolved, room := &Thread{Name: t.Name}, maxInstances-len(r.Instances())
	r.each(t.params, place{}, nil, func(at place, args []int64) {
		instance := &Instance{Thread: resolved, Args: args}
		for _, e := range t.owns {
			instance.Owns = append(instance.Owns, r.cells(e, at)...)
		}
		if slices.ContainsFunc(resolved.Instances, func(other *Instance) bool { return slices.Equal(other.Args, args) }) {
			r.fail(t.Pos, "%s is declared twice", instance)
		}
		if resolved.Instances = append(resolved.Instances, instance); len(resolved.Instances) > room {
			r.fail(t.Pos, "there are more than the limit of 1,000 threads")
		}
	})
	r.settle(inCode)
	var at place
	for i, b := range t.params {
		v := &Variable{Name: b.Name, Parameter: true}
		for _, instance := range resolved.Instances {
			if arg := instance.Args[i]; v.Values == nil {
				v.Values = &Range{arg, arg}
			} else {
				v.Values = &Range{min(v.Values.Low, arg), max(v.Values.High, arg)}
			}
		}
		resolved.Params, at.locals = append(resolved.Params, v), &scope{name: b.Text, pos: b.Pos, variable: v, outer: at.locals}
	}
	resolved.Body, r.Threads = r.code(t.body, at), append(r.Threads, resolved)
}

// cells gives the cell that a reference names, or all those of an array.
func (r *resolver) cells(e *expr, at place) []Cell {
	v := r.shared[e.Text]
	r.surveying.mentionDeclared(e.Name)
	switch {
	case v == nil:
		r.unknown(e.Name, "a shared variable", at)
	case e.form == nameForm:
		r.size += len(v.Initial)
		return v.Cells()
	case v.Indices == nil || e.form != indexForm || len(e.args) != 1:
		r.fail(e.Pos, "wanted a variable, or an element such as x[1]")
	default:
		index := r.number(e.args[0], at)
		if v.Indices.Has(index) {
			return []Cell{{v, index}}
		}
		r.fail(e.args[0].Pos, "the index %d is outside the range %s of %s", index, v.Indices, v.Text)
	}
	return nil
}

// instances gives those of a thread whose arguments start with the given ones.
func (r *resolver) instances(name Name, args []*expr, at place) (found []*Instance) {
	index := slices.IndexFunc(r.Threads, func(t *Thread) bool { return t.Text == name.Text })
	if index < 0 {
		r.unknown(name, "a thread", at)
		return nil
	}
	r.surveying.mentionDeclared(name)
	wanted := &Instance{Thread: r.Threads[index]}
	for _, arg := range args {
		wanted.Args = append(wanted.Args, r.number(arg, at))
	}
	for _, i := range wanted.Thread.Instances {
		if len(i.Args) >= len(args) && slices.Equal(i.Args[:len(args)], wanted.Args) {
			found = append(found, i)
		}
	}
	if found == nil && len(args) > 0 {
		r.fail(name.Pos, "there is no thread %s", wanted)
	}
	return found
}

func (r *resolver) group(g *group, grouped map[string]bool) (resolved Group) {
	for _, part := range g.parts {
		resolved.Parts = append(resolved.Parts, r.group(part, grouped))
	}
	add := func(member fmt.Stringer, part Group) {
		if grouped[member.String()] {
			r.fail(g.member.Pos, "%s is in a group already", member)
		}
		grouped[member.String()], resolved.Parts = true, append(resolved.Parts, part)
	}
	switch {
	case g.member == nil:
	case r.shared[g.member.Text] != nil:
		for _, c := range r.cells(g.member, place{}) {
			add(c, Group{Cell: c})
		}
	default:
		for _, i := range r.instances(g.member.Name, g.member.args, place{}) {
			add(i, Group{Instance: i})
		}
	}
	return resolved
}
