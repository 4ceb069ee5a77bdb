package mcf

// Finds what each name stands for, and refuses what no system could give a meaning.

import (
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
)

// A function is a map with its equations, a recogniser, or the name of some constructors' field.
type function struct {
	equations  []*equation
	isMap      bool
	recognises string
	fields     map[string]int // by constructor
}

type resolver struct {
	*foreign.Text
	poll *limit.Poller
	err  error // the first fault

	sorts        map[string]*sort
	aliases      map[string]*sort
	resolved     map[*sort]bool
	constructors map[string]*constructor
	functions    map[string]*function
	// These hold the binders around that have each name. A name stays in them after those end.
	variables map[string][]*variable
	fixpoints map[string][]signed

	// named lists the steps that the formula names. Each is one action, or the parts of a multi-action.
	named [][]*action
	// bareActions has the names of all the actions without data.
	bareActions map[string]bool
	// needsLabels says that the formula has no meaning without the labels of a system.
	needsLabels   bool
	hasParameters bool
}

// A signed fixpoint knows whether an odd number of negations are around it.
type signed struct {
	*formula
	negated bool
}

func resolve(poll *limit.Poller, text *foreign.Text, spec *specification) *resolver {
	r := &resolver{
		Text: text, poll: poll, sorts: builtInSorts(), aliases: map[string]*sort{}, resolved: map[*sort]bool{},
		constructors: map[string]*constructor{},
		functions:    map[string]*function{}, variables: map[string][]*variable{}, fixpoints: map[string][]signed{},
		bareActions: map[string]bool{},
	}
	r.declare(spec)
	r.formula(spec.formula, false)
	return r
}

func (r *resolver) fail(at parsing.Position, format string, args ...any) {
	if r.err == nil {
		r.err = diag.Errorf(r.Pos(at), format, args...)
	}
}

func (r *resolver) proceeds() bool {
	if r.err == nil {
		r.err = r.poll.Spend(16)
	}
	return r.err == nil
}

// bind brings variables into scope, and gives what ends that.
func (r *resolver) bind(vars []*variable) (unbind func()) {
	for _, v := range vars {
		v.sort = r.sort(v.sort)
		v.sort.measure()
		r.variables[v.name.Text] = append(r.variables[v.name.Text], v)
	}
	return func() {
		for _, v := range vars {
			around := r.variables[v.name.Text]
			r.variables[v.name.Text] = around[:len(around)-1]
		}
	}
}

func (r *resolver) quantify(vars []*variable) (unbind func()) {
	unbind = r.bind(vars)
	r.needsLabels = r.needsLabels || slices.ContainsFunc(vars, func(v *variable) bool { return v.sort.values == nil })
	return unbind
}

const endsEarly = "after a modality or an operator, mCRL2 ends a %s early unless its body is in parentheses"

func (r *resolver) formula(f *formula, negated bool) {
	if !r.proceeds() {
		return
	}
	switch f.op {
	case opVal:
		r.condition(f.args[0])
	case opNot:
		negated = !negated
	case opForall, opExists:
		defer r.quantify(f.vars)()
	case opBox, opDiamond:
		r.formula(f.path, false)
	case opMu, opNu:
		r.arguments(f.vars, f.args)
		defer r.bind(f.vars)()
		around := r.fixpoints[f.name.Text]
		r.fixpoints[f.name.Text] = append(around, signed{f, negated})
		defer func() { r.fixpoints[f.name.Text] = around }()
	case opRecur:
		r.recur(f, negated)
	case opActions:
		r.actions(f.actions)
	}
	for _, part := range f.parts {
		if part.op >= opChoice && f.op < opChoice {
			r.fail(part.from, "found a path, wanted actions: !, &&, ||, => and quantifiers do not apply to paths")
		}
		r.formula(part, negated)
	}
}

func (r *resolver) recur(f *formula, negated bool) {
	text := f.name.Text
	around, seen := r.fixpoints[text]
	if !seen {
		r.fail(f.name.Pos, "unknown fixpoint variable %s", text)
		return
	} else if len(around) == 0 {
		r.fail(f.name.Pos, "%s is outside its fixpoint; "+endsEarly, text, "fixpoint")
		return
	}
	binder := around[len(around)-1]
	switch f.fixpoint = binder.formula; {
	case binder.negated != negated:
		r.fail(f.name.Pos, "%s is under an odd number of negations, so its fixpoint has no meaning; the left of => counts as one", text)
	case len(f.args) != len(binder.vars):
		r.fail(f.name.Pos, "%s takes %s, and has %d here", text, diag.Count(len(binder.vars), "argument"), len(f.args))
	default:
		r.arguments(binder.vars, f.args)
	}
}

func (r *resolver) arguments(vars []*variable, args []*expr) {
	for i, v := range vars {
		v.sort, r.hasParameters = r.sort(v.sort), true
		r.expr(args[i], v.sort.kind != sortUndeclared)
	}
}

// maxTogether bounds the actions of a multi-action, which are matched in every order.
const maxTogether = 64

func (r *resolver) actions(together []*action) {
	if len(together) > maxTogether {
		r.fail(together[0].name.Pos, "a multi-action has more than the limit of 64 actions")
	} else if len(together) > 1 {
		r.needsLabels = true
	}
	r.named = append(r.named, together)
	for _, a := range together {
		if a.args == nil {
			r.bareActions[a.name.Text] = true
		}
		for _, arg := range a.args {
			r.markSpelt(arg)
			r.expr(arg, false)
		}
	}
}

// markSpelt reports whether e is a value that is written out, and marks each part of it that is.
func (r *resolver) markSpelt(e *expr) bool {
	isTerm := e.kind == exprName && len(r.variables[e.text]) == 0 && r.functions[e.text] == nil && !isBuiltIn(e)
	if !isTerm && e.kind != exprList {
		return e.kind == exprConstant || e.text == "-" && len(e.args) == 1 && e.args[0].kind == exprConstant
	}
	e.spelt = true
	for _, arg := range e.args {
		e.spelt = r.markSpelt(arg) && e.spelt
	}
	return e.spelt
}

func (r *resolver) condition(e *expr) {
	r.expr(e, true)
	for e.kind == exprOperator && e.text == "if" {
		e = e.args[1]
	}
	if e.constant.kind == kindNumber || e.kind == exprVariable && e.vars[0].sort.kind == sortNumber ||
		e.kind == exprOperator && slices.Contains([]string{"+", "-", "*", "div", "mod", "#"}, e.text) {
		r.fail(e.from, noQuantities)
	}
}

// expr resolves e. If it is computed with, and not just compared, an undeclared name cannot be a constructor.
func (r *resolver) expr(e *expr, computed bool) {
	if !r.proceeds() {
		return
	}
	switch e.kind {
	case exprName:
		r.name(e, computed)
	case exprQuantifier:
		defer r.quantify(e.vars)()
	}
	for i, arg := range e.args {
		carried := e.text == "==" || e.text == "!=" || i == 0 && (e.text == "in" || e.text == "|>") || i == 1 && e.text == "<|" ||
			i > 0 && e.text == "if" && !computed
		r.expr(arg, e.kind == exprQuantifier || e.kind == exprOperator && !carried)
	}
}

// unsupported has the functions that mCRL2 has built in for sets, bags and real numbers.
var unsupported = strings.Fields(`floor ceil round count pick Pos2Real Nat2Real Int2Real Real2Pos Real2Nat Real2Int Set2Bag Bag2Set`)

func isBuiltIn(e *expr) bool { return len(e.args) > 0 && arities[e.text] == len(e.args) }

func (r *resolver) name(e *expr, computed bool) {
	around, seen := r.variables[e.text]
	switch c := r.constructors[e.text]; {
	case len(around) > 0 && e.args == nil:
		e.kind, e.vars = exprVariable, []*variable{around[len(around)-1]}
	case c != nil && len(c.fields) == len(e.args):
		e.kind = exprConstructor
	case r.functions[e.text] != nil:
		e.kind, e.function = exprFunction, r.functions[e.text]
	case isBuiltIn(e):
		e.kind = exprOperator
	case c != nil:
		r.fail(e.from, "%s takes %s, and has %d here", e.text, diag.Count(len(c.fields), "argument"), len(e.args))
	case e.args != nil && slices.Contains(unsupported, e.text):
		r.fail(e.from, "%s is not supported, since sets, bags and real numbers are not", e.text)
	case seen && e.args == nil:
		r.fail(e.from, "%s is outside its binder; "+endsEarly, e.text, "binder")
	case computed:
		r.fail(e.from, "%s is not declared; %s", e.text, declareMap)
	case !e.spelt:
		r.needsLabels = true
	}
}

const declareMap = "copy its declaration into this file, as in: map N: Nat; eqn N = 3; form ...;"
