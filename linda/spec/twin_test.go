package spec

// The twin interprets the tree. It keeps every binding and the whole history,
// writes out the rounds of a rep, and tries every order of a random.

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"

	"ccscheck/linda"
	"ccscheck/linda/internal/syntax"
)

// A path is what remains of a body, with its bindings. A nil step marks the end of a round.
type path struct {
	steps    []syntax.Step
	tail     syntax.Tail
	bindings map[string]linda.Field
}

func (p path) key() string {
	var key strings.Builder
	for _, step := range p.steps {
		switch step := step.(type) {
		case *syntax.Rep:
			fmt.Fprint(&key, "rep", step.Pos.Offset, step.Min, step.Max)
		case *syntax.Random:
			fmt.Fprint(&key, "random", step.Primitives)
		case *syntax.Primitive:
			fmt.Fprint(&key, " ", step.Pos.Offset)
		}
	}
	return fmt.Sprintf("%s %p %v", &key, p.tail, p.bindings)
}

// A first is a primitive that may come next, or else a NIL.
type first struct {
	primitive *syntax.Primitive
	offset    int
	rest      path
	test      *syntax.If
}

type twin struct {
	paths    []path
	history  []linda.Event // the completed requests
	request  linda.Event
	followed []first
	faults   map[int]bool // by offset
}

func newTwin(view *syntax.View) *twin {
	return &twin{paths: []path{{view.Start.Body.Steps, view.Start.Body.Tail, map[string]linda.Field{}}}, faults: map[int]bool{}}
}

// firsts flattens a path. jumped holds the processes on the way here, and begun is the number of rounds begun on it.
func (t *twin) firsts(p path, jumped []*syntax.Process, begun int) (all []first) {
	enter := func(body *syntax.Body) []first { return t.firsts(path{body.Steps, body.Tail, p.bindings}, jumped, 0) }
	if len(p.steps) == 0 {
		switch tail := p.tail.(type) {
		case *syntax.Nil:
			return []first{{offset: tail.Pos.Offset}}
		case *syntax.Jump:
			if !slices.Contains(jumped, tail.Target) {
				jumped = append(slices.Clip(jumped), tail.Target)
				return enter(tail.Target.Body)
			}
		case *syntax.Choice:
			for _, alternative := range tail.Alternatives {
				all = append(all, enter(alternative)...)
			}
		case *syntax.If:
			if tail.Test != nil {
				return []first{{tail.Test, tail.Test.Pos.Offset, p, tail}}
			}
			if value, ok := t.evaluate(tail.Cond, p.bindings); ok && value == linda.Int(1) {
				return enter(tail.Then)
			} else if ok {
				return enter(tail.Else)
			}
		}
		return all
	}
	then := func(steps ...syntax.Step) path { return path{slices.Concat(steps, p.steps[1:]), p.tail, p.bindings} }
	switch step := p.steps[0].(type) {
	case nil:
		if begun == 0 {
			return t.firsts(then(), jumped, 0)
		}
	case *syntax.Primitive:
		return []first{{step, step.Pos.Offset, then(), nil}}
	case *syntax.Random:
		for i, primitive := range step.Primitives {
			rest := then()
			if len(step.Primitives) > 1 {
				rest = then(&syntax.Random{Primitives: slices.Delete(slices.Clone(step.Primitives), i, i+1)})
			}
			all = append(all, first{primitive, primitive.Pos.Offset, rest, nil})
		}
	case *syntax.Rep:
		if fewestRequests(step) == 0 {
			all = t.firsts(then(), jumped, begun)
		}
		if step.Max != 0 {
			others := &syntax.Rep{Pos: step.Pos, Min: max(step.Min-1, 0), Max: max(step.Max-1, syntax.Unbounded), Steps: step.Steps}
			all = append(all, t.firsts(then(append(slices.Clone(step.Steps), nil, others)...), jumped, begun+1)...)
		}
	}
	return all
}

func fewestRequests(step syntax.Step) (n int64) {
	rep, ok := step.(*syntax.Rep)
	if !ok {
		return 1
	}
	for _, inner := range rep.Steps {
		n += rep.Min * fewestRequests(inner)
	}
	return n
}

// ground gives p with a literal for each expression, or nil after a fault.
func (t *twin) ground(p *syntax.Primitive, bindings map[string]linda.Field) *syntax.Primitive {
	ground := *p
	if p.Form == syntax.Not {
		if ground.Negated = t.ground(p.Negated, bindings); ground.Negated == nil {
			return nil
		}
	}
	ground.Fields = slices.Clone(p.Fields)
	for i, f := range p.Fields {
		if f.Kind == syntax.Value {
			value, ok := t.evaluate(f.Expr, bindings)
			if !ok {
				return nil
			}
			ground.Fields[i].Expr = &syntax.Expr{Value: value}
		}
	}
	return &ground
}

func groundMatches(p *syntax.Primitive, request linda.Event) bool {
	switch p.Form {
	case syntax.Any:
		return true
	case syntax.Not:
		return !groundMatches(p.Negated, request)
	case syntax.AnyTuple:
		return p.Op == request.Kind
	}
	return p.Op == request.Kind && slices.EqualFunc(p.Fields, request.Tuple, func(f syntax.Field, g linda.Field) bool {
		return (f.Type == syntax.Str) == g.IsStr() && f.IsFormal() == g.IsFormal() && (f.Kind != syntax.Value || f.Expr.Value == g)
	})
}

func groundText(p *syntax.Primitive) string {
	switch p.Form {
	case syntax.Any:
		return "*"
	case syntax.Not:
		return "not " + groundText(p.Negated)
	case syntax.AnyTuple:
		return p.Op.String() + "(*)"
	}
	var fields []string
	for _, f := range p.Fields {
		switch f.Kind {
		case syntax.Value:
			fields = append(fields, f.Expr.Value.String())
		case syntax.Actual:
			fields = append(fields, f.Type.String())
		default:
			fields = append(fields, "?"+f.Type.String())
		}
	}
	return p.Op.String() + "(" + strings.Join(fields, ", ") + ")"
}

func twinBeats(p, q *syntax.Primitive) bool {
	if p.Form != syntax.Tuple || q.Form != syntax.Tuple {
		return p.Form == syntax.Tuple || p.Form == syntax.AnyTuple && (q.Form == syntax.Any || q.Form == syntax.Not)
	}
	more := false
	for i := range p.Fields {
		inP, inQ := p.Fields[i].Kind == syntax.Value, q.Fields[i].Kind == syntax.Value
		if inQ && !inP {
			return false
		}
		more = more || inP && !inQ
	}
	return more
}

func truth(b bool) linda.Field {
	if b {
		return linda.Int(1)
	}
	return linda.Int(0)
}

func (t *twin) evaluate(e *syntax.Expr, bindings map[string]linda.Field) (linda.Field, bool) {
	switch e.Op {
	case syntax.Literal:
		return e.Value, true
	case syntax.Variable:
		value, bound := bindings[e.Name]
		if !bound {
			panic("the checks let " + e.Name + " be unbound")
		}
		return value, true
	case syntax.Count:
		p, n := t.ground(e.Counted, bindings), 0
		for _, request := range t.history {
			if p != nil && groundMatches(p, request) {
				n++
			}
		}
		return linda.Int(n), p != nil
	}
	x, ok := t.evaluate(e.X, bindings)
	if !ok || e.Op == syntax.Plus || e.Op == syntax.And && x == truth(false) || e.Op == syntax.Or && x == truth(true) {
		return x, ok
	}
	var y linda.Field
	if e.Y != nil {
		if y, ok = t.evaluate(e.Y, bindings); !ok {
			return y, false
		}
	}
	order := cmp.Or(cmp.Compare(x.Int64(), y.Int64()), cmp.Compare(x.Str(), y.Str()))
	if result, ok := map[syntax.Op]bool{
		syntax.Negation: x == truth(false), syntax.And: y == truth(true), syntax.Or: y == truth(true),
		syntax.Eq: order == 0, syntax.Ne: order != 0, syntax.Lt: order < 0, syntax.Le: order <= 0, syntax.Gt: order > 0, syntax.Ge: order >= 0,
	}[e.Op]; ok {
		return truth(result), true
	}
	if x.IsStr() {
		return linda.Str(x.Str() + y.Str()), true
	}
	result := exactly(e.Op, big.NewInt(x.Int64()), big.NewInt(y.Int64()))
	if !result.IsInt64() {
		t.faults[e.Pos.Offset] = true
	}
	return linda.Int(result.Int64()), result.IsInt64()
}

// exactly does arithmetic with no bound. A division by zero gives more than 64 bits hold.
func exactly(op syntax.Op, x, y *big.Int) *big.Int {
	z := new(big.Int)
	switch {
	case op == syntax.Minus:
		return z.Neg(x)
	case op == syntax.Add:
		return z.Add(x, y)
	case op == syntax.Sub:
		return z.Sub(x, y)
	case op == syntax.Mul:
		return z.Mul(x, y)
	case y.Sign() == 0:
		return z.SetUint64(math.MaxUint64)
	}
	ratio := new(big.Rat).SetFrac(x, y) // its denominator is positive, so Div rounds down
	if z.Div(ratio.Num(), ratio.Denom()); op == syntax.Div {
		return z
	}
	return z.Sub(x, z.Mul(z, y))
}

// observe reports whether the view allows an event.
func (t *twin) observe(event linda.Event) bool {
	switch event.Kind {
	case linda.Crash:
		return false
	case linda.Cancel:
	case linda.Got, linda.None:
		t.complete(event)
	case linda.End:
		return slices.ContainsFunc(t.allFirsts(), func(f first) bool { return f.primitive == nil })
	default:
		t.request, t.followed = event, nil
		for _, p := range t.paths {
			matching := slices.DeleteFunc(t.groundFirsts(p), func(f first) bool { return f.primitive == nil || !groundMatches(f.primitive, event) })
			for _, f := range matching {
				if !slices.ContainsFunc(matching, func(g first) bool { return twinBeats(g.primitive, f.primitive) }) {
					t.followed = append(t.followed, f)
				}
			}
		}
		if len(t.followed) > 0 && (event.Kind == linda.Out || event.Kind == linda.Eval) {
			t.complete(event)
		}
		return len(t.followed) > 0
	}
	return true
}

func (t *twin) allFirsts() (all []first) {
	for _, p := range t.paths {
		all = append(all, t.firsts(p, nil, 0)...)
	}
	return all
}

func (t *twin) groundFirsts(p path) (all []first) {
	for _, f := range t.firsts(p, nil, 0) {
		if f.primitive != nil {
			if f.primitive = t.ground(f.primitive, p.bindings); f.primitive == nil {
				continue
			}
		}
		all = append(all, f)
	}
	return all
}

func (t *twin) complete(answer linda.Event) {
	t.history, t.paths = append(t.history, t.request), nil
	seen := map[string]bool{}
	for _, f := range t.followed {
		p := f.rest
		if f.test != nil {
			branch := f.test.Else
			if answer.Kind == linda.Got {
				branch = f.test.Then
			}
			p.steps, p.tail = branch.Steps, branch.Tail
		}
		if answer.Kind == linda.Got && (f.test != nil || t.request.Kind == linda.In || t.request.Kind == linda.Read) {
			p.bindings = maps.Clone(p.bindings)
			for i, field := range f.primitive.Fields {
				if field.Kind == syntax.Bind {
					p.bindings[field.Name] = answer.Tuple[i]
				}
			}
		}
		if key := p.key(); !seen[key] {
			seen[key], t.paths = true, append(t.paths, p)
		}
	}
}

// expected gives each text that is allowed next, with its first offset.
func (t *twin) expected() map[string]int {
	offsets := map[string]int{}
	for _, p := range t.paths {
		for _, f := range t.groundFirsts(p) {
			text := "NIL"
			if f.primitive != nil {
				text = groundText(f.primitive)
			}
			if earlier, ok := offsets[text]; !ok || f.offset < earlier {
				offsets[text] = f.offset
			}
		}
	}
	return offsets
}
