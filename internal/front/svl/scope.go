package svl

// Binding the names of statements and expressions, and expanding macros.

import (
	"iter"
	"maps"
	"math"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
)

// maxCells bounds the cells of an array, and of all shared variables together.
const maxCells = 10_000

// maxNames bounds each scope, since a look-up goes through all of it.
const maxNames = 1000

// A scope is a list of names, innermost first. Each is a variable, a number, or the argument of a macro.
type scope struct {
	name     string
	pos      diag.Pos // of its binder
	variable *Variable
	number   int64
	argument *expr
	caller   place           // of the argument
	used     map[string]bool // if not nil, notes that the name was looked up
	outer    *scope
	size     int // if it was made by extend
}

// extend puts a name in front of a scope. What says, for a refusal, what the scope holds.
func (r *resolver) extend(outer *scope, name Name, s scope, what string) *scope {
	if s.name, s.pos, s.outer, s.size = name.Text, name.Pos, outer, 1; outer != nil {
		s.size += outer.size
	}
	if s.size > maxNames {
		r.fail(name.Pos, "there are more than the limit of 1,000 %s", what)
		return outer
	}
	return &s
}

func (s *scope) find(name string) *scope {
	for s != nil && s.name != name {
		s = s.outer
	}
	if s != nil && s.used != nil {
		s.used[name] = true
	}
	return s
}

// A place is where code stands. A macro sees the locals of the place where it is used, but only its own parameters.
type place struct {
	locals, params *scope
	within         *scope // the macros that are being expanded
}

// names lists all that a name could have meant.
func (r *resolver) names(at place) iter.Seq[string] {
	names := slices.Collect(maps.Keys(r.declared))
	for _, s := range []*scope{at.locals, at.params} {
		for ; s != nil; s = s.outer {
			names = append(names, s.name)
		}
	}
	slices.Sort(names)
	return slices.Values(names)
}

// unknown refuses a name that is not of the wanted sort.
func (r *resolver) unknown(name Name, wanted string, at place) {
	d, isDeclared := r.declared[name.Text]
	switch advice := habits[name.Text]; {
	case r.err != nil:
	case isDeclared:
		r.fail(name.Pos, "%s is %s; wanted %s", name.Text, d.sort, wanted)
	case !r.suggests():
		r.stopSurely(diag.Errorf(name.Pos, "unknown name %s; wanted %s", name.Text, wanted))
	case advice != "" && diag.Nearest(name.Text, r.names(at)) == "":
		r.stopSurely(diag.Errorf(name.Pos, "unknown name %s; %s", name.Text, advice))
	default:
		r.stopSurely(diag.Errorf(name.Pos, "unknown name %s; wanted %s%s", name.Text, wanted, diag.Suggest(name.Text, r.names(at))))
	}
}

// enter counts a piece of expanded code, and reports whether to go on. Its caller ends with leave.
func (r *resolver) enter(pos diag.Pos) bool {
	if r.depth++; r.depth > parsing.MaxNesting && r.err == nil {
		r.stop(parsing.TooDeep(pos))
	}
	return r.spend(pos, 1)
}

// spend counts some parts of the program, and reports whether to go on.
func (r *resolver) spend(pos diag.Pos, parts int) bool {
	if r.size += parts; r.size > parsing.MaxTokens {
		r.fail(pos, "the program, with its macros and settings, expands past the limit of 1,000,000 parts")
	}
	r.stop(r.poll.Spend(16))
	return r.err == nil
}

func (r *resolver) leave() { r.depth-- }

func (r *resolver) expr(e *expr, at place) *Expr {
	result := &Expr{Pos: e.Pos, Value: e.value}
	defer r.leave()
	if !r.enter(e.Pos) {
		return result
	}
	switch e.form {
	case operatorForm:
		return Compose(e.Pos, e.op, r.exprs(e.args, at)...)
	case callForm:
		op, known := map[string]Op{"min": Min, "max": Max}[e.Text]
		if v := r.shared[e.Text]; !known && v != nil && v.Indices != nil {
			r.fail(e.Pos, "an element of an array is written %s[…]", e.Text)
		} else if !known {
			r.unknown(e.Name, "min or max", at)
		} else if len(e.args) < 2 {
			r.fail(e.Pos, "%s takes two values or more", e.Text)
		} else if len(e.args) > parsing.MaxNesting {
			r.stop(parsing.TooDeep(e.Pos))
		} else {
			r.surveying.mentionFunction(e.Name)
			args := r.exprs(e.args, at)
			for result, args = args[0], args[1:]; len(args) > 0; args = args[1:] {
				result = Compose(e.Pos, op, result, args[0])
			}
		}
	case stmtForm:
		r.fail(e.Pos, "found a statement, wanted an expression")
	case nameForm, indexForm:
		return r.reference(e, at)
	case numberForm:
	}
	return result
}

func (r *resolver) exprs(list []*expr, at place) []*Expr {
	resolved := make([]*Expr, len(list))
	for i, e := range list {
		resolved[i] = r.expr(e, at)
	}
	return resolved
}

// meaning finds what a name stands for. It follows a parameter whose argument is itself a name, which may be an array's.
func (r *resolver) meaning(name Name, at place) (Name, *scope) {
	for s := at.params.find(name.Text); s != nil; s = at.params.find(name.Text) {
		r.surveying.mentionBound(name, s)
		if s.argument.form != nameForm {
			return name, s
		}
		name, at = s.argument.Name, s.caller
	}
	if s := at.locals.find(name.Text); s != nil {
		r.surveying.mentionBound(name, s)
		return name, s
	}
	r.surveying.mentionDeclared(name)
	if value, ok := r.constant(name); ok {
		return name, &scope{number: value}
	} else if v := r.shared[name.Text]; v != nil {
		return name, &scope{variable: v}
	}
	r.unknown(name, "a variable or a constant", at)
	return name, &scope{}
}

func (r *resolver) reference(e *expr, at place) *Expr {
	name, s := r.meaning(e.Name, at)
	switch isArray := s.variable != nil && s.variable.Indices != nil; {
	case e.form == indexForm && !isArray:
		r.fail(e.Pos, "%s is not an array", name.Text)
	case e.form == nameForm && isArray:
		r.fail(e.Pos, "%s is an array, and needs an index", name.Text)
	case len(e.args) > 1:
		r.fail(e.args[1].Pos, "an array has one index")
	case s.argument != nil:
		return r.expr(s.argument, s.caller)
	case s.variable != nil:
		return &Expr{Pos: e.Pos, Op: Ref, Variable: s.variable, Args: r.exprs(e.args, at)}
	}
	return &Expr{Pos: e.Pos, Value: s.number}
}

// number evaluates an expression of constants.
func (r *resolver) number(e *expr, at place) int64 {
	value, err := r.expr(e, at).Eval(func(c Cell) (int64, error) {
		r.fail(e.Pos, "found the variable %s, wanted a constant", c.Variable.Text)
		return 0, nil
	})
	if err != nil {
		r.fail(e.Pos, "%v", err)
	}
	return value
}

func (r *resolver) span(s *span, at place) *Range {
	if s == nil {
		return nil
	}
	values := &Range{r.number(s.low, at), r.number(s.high, at)}
	if values.Low > values.High {
		r.fail(s.low.Pos, "the range %s is empty", values)
	} else if values.Low < math.MinInt32 || values.High > math.MaxInt32 {
		r.fail(s.low.Pos, "the range %s is past the limit of 32 bits", values)
	}
	if r.err != nil {
		return &Range{}
	}
	return values
}

// variable gives a variable with the initial values that it has if none are given: 0, or else the lowest.
func (r *resolver) variable(d *declaration, at place) *Variable {
	v := &Variable{Name: d.Name, Indices: r.span(d.indices, at), Values: r.span(d.values, at), Wraps: d.wraps, Initial: []int64{0}}
	if v.Values != nil && !v.Values.Has(0) {
		v.Initial[0] = v.Values.Low
	}
	if v.Indices != nil && v.Indices.Size() > maxCells {
		r.fail(d.Pos, "%s has more than the limit of 10,000 elements", d.Text)
		v.Indices = &Range{}
	} else if v.Indices != nil {
		v.Initial, r.size = slices.Repeat(v.Initial, int(v.Indices.Size())), r.size+int(v.Indices.Size())
	}
	if len(d.initial) > 1 && len(d.initial) != len(v.Initial) {
		r.fail(d.initial[0].Pos, "%s needs %s, and has %d", d.Text, diag.Count(len(v.Initial), "value"), len(d.initial))
	}
	return v
}

// code resolves a statement that declares nothing for those after it.
func (r *resolver) code(s *stmt, at place) *Stmt { return r.stmt(s, &at) }

// stmt resolves a statement, and adds the locals that it declares to its place.
func (r *resolver) stmt(s *stmt, at *place) *Stmt {
	result := &Stmt{Pos: s.pos, Kind: s.kind, Label: s.label.Text, Signal: s.signal.Text}
	defer r.leave()
	if !r.enter(s.pos) {
		return &Stmt{}
	}
	r.surveying.offerScope(s, *at)
	switch s.kind {
	case useKind:
		result.Kind, result.Body = Seq, []*Stmt{r.use(s.expr, *at)}
		r.settle(inCode)
		if inner := result.Body[0]; inner.Label == "" || result.Label == "" {
			inner.Label += result.Label
			return inner
		}
		return result
	case Declare:
		result.Kind = Seq
		for _, d := range s.declared {
			result.Body = append(result.Body, r.declare(d, at)...)
			r.settle(inCode)
		}
		return result
	case Assign:
		if result.Target = r.expr(s.target, *at); result.Target.Op != Ref || result.Target.Variable.Parameter {
			r.fail(s.pos, "%s is not a variable, so it cannot be assigned", s.target.Text)
		}
	case Signal:
		result.Signal = r.signal(s.signal, *at)
	case Par:
		if r.file.program == nil {
			r.fail(s.pos, "par belongs in a program; elsewhere, declare threads")
		}
	default:
	}
	r.settle(inCode)
	if s.expr != nil {
		result.Expr = r.expr(s.expr, *at)
		r.settle(inCode)
	}
	inner := *at
	for _, part := range s.body {
		if s.kind != Seq {
			inner = *at
		}
		result.Body = append(result.Body, r.stmt(part, &inner))
	}
	return result
}

func (r *resolver) declare(d *declaration, at *place) []*Stmt {
	if at.params.find(d.Text) != nil {
		r.fail(d.Pos, "%s is a parameter of this macro; give the local another name", d.Text)
		r.settle(inCode)
	}
	if r.err != nil {
		return nil
	}
	v := r.variable(d, *at)
	code := []*Stmt{{Pos: d.Pos, Kind: Declare, Target: &Expr{Pos: d.Pos, Op: Ref, Variable: v}}}
	for i, c := range v.Cells() {
		if d.initial != nil && r.err == nil {
			target := &Expr{Pos: d.Pos, Op: Ref, Variable: v}
			if v.Indices != nil {
				target.Args = []*Expr{{Pos: d.Pos, Value: c.Index}}
			}
			code = append(code, &Stmt{Pos: d.Pos, Kind: Assign, Target: target, Expr: r.expr(d.initial[i%len(d.initial)], *at)})
		}
	}
	at.locals = r.extend(at.locals, d.Name, scope{variable: v}, "locals in scope")
	return code
}

func (r *resolver) signal(name Name, at place) string {
	for s := at.params.find(name.Text); s != nil; s = at.params.find(name.Text) {
		r.surveying.mentionBound(name, s)
		if s.argument.form != nameForm {
			r.fail(s.argument.Pos, "wanted the name of a signal")
		}
		name, at = s.argument.Name, s.caller
	}
	switch {
	case r.err != nil:
	case name.Text == Overflow || name.Text == Error || name.Text == "tau":
		r.fail(name.Pos, "the signal %s has a meaning of its own; choose another name", name.Text)
	case name.Text[0] < 'a' || name.Text[0] > 'z':
		r.fail(name.Pos, "the name of a signal starts with a lower-case letter")
	default:
		r.surveying.mentionSignal(name, true)
	}
	return name.Text
}

// use expands a macro, or a parameter that stands for statements. Those see the locals of the place where they are used.
func (r *resolver) use(e *expr, at place) *Stmt {
	if s := at.params.find(e.Text); s != nil && e.form == nameForm {
		r.surveying.mentionBound(e.Name, s)
		at.params, at.within = s.caller.params, s.caller.within
		if s.argument.form == stmtForm {
			return r.code(s.argument.stmt, at)
		}
		return r.code(&stmt{pos: s.argument.Pos, kind: useKind, expr: s.argument}, at)
	}
	m := r.macros[e.Text]
	r.surveying.mentionDeclared(e.Name)
	switch {
	case e.form != nameForm && e.form != callForm:
		r.fail(e.Pos, "found an expression, wanted a statement")
	case m == nil && r.declared[e.Text].sort == "" && r.suggests() && diag.Nearest(e.Text, maps.Keys(r.macros)) == "" && meantStatement(e.Text) != "":
		r.stopSurely(diag.Errorf(e.Pos, "unknown name %s%s", e.Text, meantStatement(e.Text)))
	case m == nil:
		r.unknown(e.Name, `a macro, or ":=" after it`, at)
	case len(e.args) != len(m.params):
		r.fail(e.Pos, "%s takes %s, and has %d", e.Text, diag.Count(len(m.params), "argument"), len(e.args))
	case at.within.find(m.Text) != nil:
		r.fail(e.Pos, "the macro %s uses itself", m.Text)
	default:
		inner := place{locals: at.locals, within: r.extend(at.within, e.Name, scope{}, "macros inside one another")}
		for i, param := range m.params {
			inner.params = r.extend(inner.params, param, scope{argument: e.args[i], caller: at}, "parameters")
		}
		r.size += len(m.params)
		return r.code(m.body, inner)
	}
	return &Stmt{}
}
