package deadlock

// The slow twin: an interpreter of the specifications' trees against a plain bag. It names its instances,
// tries every interleaving and every order of a random, and counts by keeping all past requests.

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"ccscheck/linda"
	"ccscheck/linda/internal/syntax"
)

// A position is the steps that are left, what follows them, and the data of the path.
type position struct {
	view  *syntax.View
	steps []pending
	tail  syntax.Tail
	vars  []linda.Field
	past  []linda.Event
}

// A pending step has the rounds of a rep so far, or the bits of what a random has done.
type pending struct {
	step syntax.Step
	done int64
}

func (p position) key() string {
	var key strings.Builder
	for _, s := range p.steps {
		fmt.Fprintf(&key, "%p/%d ", s.step, s.done)
	}
	fmt.Fprintf(&key, "%p %#v %v", p.tail, p.vars, p.past)
	return key.String()
}

func (p position) before(steps []syntax.Step) position {
	for _, s := range slices.Backward(steps) {
		p.steps = append([]pending{{step: s}}, p.steps...)
	}
	return p
}

func (p position) at(b *syntax.Body) position {
	p.steps, p.tail = nil, b.Tail
	return p.before(b.Steps)
}

// An option is a first primitive, or the end if that is nil. A test has an else.
type option struct {
	primitive  *syntax.Primitive
	request    linda.Event
	next, none position
	isTest     bool
}

func (p position) options(seen map[string]bool) (all []option) {
	if seen[p.key()] {
		return nil
	}
	seen[p.key()] = true
	if len(p.steps) == 0 {
		return p.tailOptions(seen)
	}
	first, rest := p.steps[0], p
	rest.steps = p.steps[1:]
	with := func(done int64) position {
		q := rest
		q.steps = append([]pending{{first.step, done}}, rest.steps...)
		return q
	}
	switch s := first.step.(type) {
	case *syntax.Primitive:
		return []option{{primitive: s, next: rest, none: rest}}
	case *syntax.Random:
		for i, primitive := range s.Primitives {
			if next := with(first.done | 1<<i); first.done&(1<<i) == 0 {
				all = append(all, option{primitive: primitive, next: next, none: next})
			}
		}
		if all == nil {
			return rest.options(seen)
		}
	case *syntax.Rep:
		if first.done >= s.Min {
			all = rest.options(seen)
		}
		if s.Max == syntax.Unbounded {
			all = append(all, with(min(first.done+1, s.Min)).before(s.Steps).options(seen)...)
		} else if first.done < s.Max {
			all = append(all, with(first.done+1).before(s.Steps).options(seen)...)
		}
	}
	return all
}

func (p position) tailOptions(seen map[string]bool) (all []option) {
	switch tail := p.tail.(type) {
	case *syntax.Nil:
		return []option{{request: linda.Event{Kind: linda.End}}}
	case *syntax.Jump:
		return p.at(tail.Target.Body).options(seen)
	case *syntax.Choice:
		for _, b := range tail.Alternatives {
			all = append(all, p.at(b).options(seen)...)
		}
	case *syntax.If:
		if tail.Test != nil {
			return []option{{primitive: tail.Test, next: p.at(tail.Then), none: p.at(tail.Else), isTest: true}}
		}
		if v, ok := p.eval(tail.Cond); ok && v.Int() == 1 {
			return p.at(tail.Then).options(seen)
		} else if ok {
			return p.at(tail.Else).options(seen)
		}
	}
	return all
}

func truth(b bool) (linda.Field, bool) { return linda.Int(map[bool]int{true: 1}[b]), true }

func (p position) eval(e *syntax.Expr) (linda.Field, bool) {
	switch e.Op {
	case syntax.Literal:
		return e.Value, true
	case syntax.Variable:
		return p.vars[e.Var.Index], true
	case syntax.Count:
		_, ok := p.fits(e.Counted, linda.Event{})
		return linda.Int(len(slices.DeleteFunc(slices.Clone(p.past), func(r linda.Event) bool {
			fits, _ := p.fits(e.Counted, r)
			return !fits
		}))), ok
	}
	x, ok := p.eval(e.X)
	switch {
	case !ok || e.Op == syntax.Plus || e.Op == syntax.And && x.Int() == 0 || e.Op == syntax.Or && x.Int() == 1:
		return x, ok
	case e.Op == syntax.Negation:
		return truth(x.Int() == 0)
	case e.Op == syntax.Minus:
		return calculate(syntax.Sub, 0, x.Int64())
	}
	y, ok := p.eval(e.Y)
	order := big.NewInt(x.Int64()).Cmp(big.NewInt(y.Int64())) + strings.Compare(x.Str(), y.Str())
	switch {
	case !ok || e.Op == syntax.And || e.Op == syntax.Or:
		return y, ok
	case e.Type == syntax.Str:
		return linda.Str(x.Str() + y.Str()), true
	case e.Type == syntax.Int:
		return calculate(e.Op, x.Int64(), y.Int64())
	}
	return truth(map[syntax.Op]bool{
		syntax.Eq: order == 0, syntax.Ne: order != 0, syntax.Lt: order < 0, syntax.Le: order <= 0, syntax.Gt: order > 0, syntax.Ge: order >= 0,
	}[e.Op])
}

func calculate(op syntax.Op, x, y int64) (linda.Field, bool) {
	a, b := big.NewInt(x), big.NewInt(y)
	switch {
	case op == syntax.Add:
		a.Add(a, b)
	case op == syntax.Sub:
		a.Sub(a, b)
	case op == syntax.Mul:
		a.Mul(a, b)
	case y == 0:
		return linda.Field{}, false
	default:
		ratio := new(big.Rat).SetFrac(a, b)
		floor := new(big.Int).Div(ratio.Num(), ratio.Denom())
		if a.Sub(a, b.Mul(b, floor)); op == syntax.Div {
			a = floor
		}
	}
	return linda.Int(a.Int64()), a.IsInt64()
}

// fits reports whether a request matches q, and whether the expressions of q have values.
func (p position) fits(q *syntax.Primitive, r linda.Event) (fits, ok bool) {
	if q.Form == syntax.Not {
		fits, ok = p.fits(q.Negated, r)
		return !fits, ok
	}
	fits = q.Form == syntax.Any || q.Op == r.Kind && (q.Form == syntax.AnyTuple || len(q.Fields) == len(r.Tuple))
	for k, f := range q.Fields {
		fits = fits && r.Tuple[k].IsStr() == (f.Type == syntax.Str) && r.Tuple[k].IsFormal() == (f.Kind >= syntax.Formal)
		if f.Kind == syntax.Value {
			v, ok := p.eval(f.Expr)
			if !ok {
				return false, false
			}
			fits = fits && v == r.Tuple[k]
		}
	}
	return fits, true
}

type twin struct {
	views       map[string]*syntax.View
	bounds      Bounds
	strs, names linda.Tuple
}

func (tw twin) start(name string) position {
	view := tw.views[name]
	return position{view: view, vars: make([]linda.Field, len(view.Vars))}.at(view.Start.Body)
}

// choices gives each request that p allows, with each option that it may follow.
func (tw twin) choices(p position) (chosen []option) {
	options := p.options(map[string]bool{})
	for _, o := range options {
		if o.primitive == nil {
			chosen = append(chosen, o)
			continue
		}
		for _, t := range tw.tuples(p, o.primitive, o.primitive.Fields) {
			o.request = linda.Event{Kind: o.primitive.Op, Tuple: t}
			if !slices.ContainsFunc(options, func(rival option) bool { return p.beats(rival.primitive, o) }) {
				chosen = append(chosen, o)
			}
		}
	}
	return chosen
}

func (p position) beats(rival *syntax.Primitive, o option) (more bool) {
	if rival == nil {
		return false
	}
	if fits, _ := p.fits(rival, o.request); !fits {
		return false
	}
	for k, f := range o.primitive.Fields {
		gives := rival.Fields[k].Kind == syntax.Value
		if f.Kind == syntax.Value && !gives {
			return false
		}
		more = more || gives && f.Kind != syntax.Value
	}
	return more
}

func (tw twin) tuples(p position, q *syntax.Primitive, fields []syntax.Field) (all []linda.Tuple) {
	if len(fields) == 0 {
		return []linda.Tuple{nil}
	}
	var values linda.Tuple
	switch f := fields[0]; {
	case f.Kind == syntax.Value:
		if v, ok := p.eval(f.Expr); ok {
			values = linda.Tuple{v}
		}
	case f.Kind != syntax.Actual:
		values = linda.Tuple{map[syntax.Type]linda.Field{syntax.Int: linda.AnyInt, syntax.Str: linda.AnyStr}[f.Type]}
	case q.Op == linda.Eval:
		values = tw.names
	case f.Type == syntax.Str:
		values = tw.strs
	default:
		for n := tw.bounds.MinInt; n <= tw.bounds.MaxInt; n++ {
			values = append(values, linda.Int(n))
		}
	}
	for _, v := range values {
		for _, rest := range tw.tuples(p, q, fields[1:]) {
			all = append(all, append(linda.Tuple{v}, rest...))
		}
	}
	return all
}

// after gives the position that follows an answer, which is nil if there is no tuple.
func (o option) after(got linda.Tuple) position {
	p := o.none
	if got != nil {
		p = o.next
	}
	p.vars = slices.Clone(p.vars)
	for k, f := range o.primitive.Fields {
		if f.Kind == syntax.Bind && got != nil && (o.isTest || o.request.Kind <= linda.Read) {
			p.vars[f.Var.Index] = got[k]
		}
	}
	if len(p.view.Counted) > 0 {
		p.past = append(slices.Clone(p.past), o.request)
		slices.SortFunc(p.past, func(a, b linda.Event) int { return strings.Compare(a.Action(), b.Action()) })
	}
	return p
}

// A member of a world has either still to choose, or chosen.
type member struct {
	key    string
	at     position
	chosen *option
}

type world struct {
	live  []member
	space []linda.Tuple
	evals int
}

func (w world) key() string {
	var key strings.Builder
	for _, m := range w.live {
		key.WriteString(m.key + "|")
	}
	var tuples []string
	for _, t := range w.space {
		tuples = append(tuples, t.String())
	}
	slices.Sort(tuples)
	return key.String() + fmt.Sprint(tuples, w.evals)
}

func choosing(p position) member { return member{key: p.key(), at: p} }

// moves gives what the instance at i can do, and reports whether it waits or met a bound.
func (tw twin) moves(w world, i int) (next []world, waits, cut bool) {
	become := func(m member, space []linda.Tuple) {
		next = append(next, world{slices.Clone(w.live), space, w.evals})
		next[len(next)-1].live[i] = m
	}
	o := w.live[i].chosen
	if o == nil {
		for k, c := range tw.choices(w.live[i].at) {
			become(member{key: fmt.Sprint(w.live[i].key, " chose ", k), chosen: &c}, w.space)
		}
		return next, false, false
	}
	switch r := o.request; r.Kind {
	case linda.End:
		return []world{{slices.Delete(slices.Clone(w.live), i, i+1), w.space, w.evals}}, false, false
	case linda.Out:
		if cut = len(w.space) >= tw.bounds.Tuples; !cut {
			become(choosing(o.after(nil)), append(slices.Clone(w.space), r.Tuple))
		}
	case linda.Eval:
		if cut = w.evals >= tw.bounds.Instances || tw.views[r.Tuple[0].Str()] == nil; !cut {
			become(choosing(o.after(nil)), w.space)
			next[0].live, next[0].evals = append(next[0].live, choosing(tw.start(r.Tuple[0].Str()))), w.evals+1
		}
	default:
		for k, t := range w.space {
			if r.Tuple.Matches(t) && (r.Kind == linda.In || r.Kind == linda.Inp) {
				become(choosing(o.after(t)), slices.Delete(slices.Clone(w.space), k, k+1))
			} else if r.Tuple.Matches(t) {
				become(choosing(o.after(t)), w.space)
			}
		}
		if waits = next == nil && r.Kind <= linda.Read; next == nil && !waits {
			become(choosing(o.after(nil)), w.space)
		}
	}
	return next, waits, cut
}

// explore gives who waits for what in each deadlock, and reports whether it followed every path to its end.
func (tw twin) explore(main string, mostStates int) (deadlocks map[string]bool, whole bool) {
	deadlocks, whole = map[string]bool{}, true
	seen := map[string]bool{}
	for queue := []world{{live: []member{choosing(tw.start(main))}}}; len(queue) > 0; queue = queue[1:] {
		w := queue[0]
		var waiting []Step
		for i, m := range w.live {
			next, waits, cut := tw.moves(w, i)
			if whole = whole && !cut; waits {
				waiting = append(waiting, Step{Event: m.chosen.request, Place: linda.Place(m.chosen.primitive.Pos.Place())})
			}
			for _, n := range next {
				if key := n.key(); !seen[key] {
					seen[key], queue = true, append(queue, n)
				}
			}
		}
		if len(waiting) > 0 && len(waiting) == len(w.live) {
			deadlocks[waitingKey(waiting)] = true
		}
		if len(seen) > mostStates {
			return deadlocks, false
		}
	}
	return deadlocks, whole
}

func waitingKey(waiting []Step) string {
	var requests []string
	for _, s := range waiting {
		requests = append(requests, fmt.Sprint(s.Place.File, ":", s.Place.Line, ":", s.Place.Column, " ", s.Event.Action()))
	}
	slices.Sort(requests)
	return strings.Join(requests, "; ")
}
