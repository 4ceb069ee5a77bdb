package deadlock

// A view becomes one function for each point, a place where an instance can be between two requests.
// The function gives the offers that are made there. space.ccs says what an offer is.
//
// A point carries only the slots that are live there. So each function is written twice: once to
// learn what it reads and where it leads, and once, after a backward search for each slot, for good.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/linda"
	"ccscheck/linda/internal/syntax"
)

// A slot names a datum of an instance: a variable, a count, the rounds of a rep, or what a random still owes.
type slot string

// An assignment gives the text of some slots' new values.
type assignment map[slot]string

type point struct {
	name, function string
	pos            diag.Pos
	offers         code
	live           map[slot]bool
	sources        []edge
}

// An edge is a way into a point, which keeps the slots that it does not set.
type edge struct {
	from *point
	sets assignment
}

// A link is a point with the constants that some of its slots start from.
type link struct {
	to   *point
	sets assignment
}

// A code writes an expression of the point that is being written.
type code func() string

type viewWriter struct {
	*translator
	view      *syntax.View
	survey    *survey
	points    []*point
	processes []*point
	variables []slot
	counters  []*counter
	counterOf map[*syntax.Expr]*counter
	compared  map[*syntax.Expr]int64 // each CNT that is compared with a constant
	process   string                 // whose body is being read
	at        *point                 // that is being written
	learning  bool
}

// translateView adds the points of a view, and gives the text of the one that it starts at.
func (t *translator) translateView(view *syntax.View, s *survey) string {
	w := &viewWriter{translator: t, view: view, survey: s}
	for _, v := range view.Vars {
		w.variables = append(w.variables, slot(t.name(v.Name)))
	}
	w.findCounters()
	for _, p := range view.Processes {
		w.process = p.Name
		w.processes = append(w.processes, w.newPoint(p.Pos, nil))
	}
	for i, p := range view.Processes {
		w.process = p.Name
		w.processes[i].offers = w.body(p.Body)
	}
	w.findLiveSlots()
	slices.SortStableFunc(w.points, func(a, b *point) int { return cmp.Compare(a.pos.Offset, b.pos.Offset) })
	for _, p := range w.points {
		p.name = t.name(p.name)
		p.function = t.name("at_" + p.name)
	}
	for _, p := range w.points {
		if w.at = p; t.halted(len(p.live)) {
			return ""
		}
		t.addPoint(p, p.offers())
	}
	start := link{w.processes[view.Start.Index], assignment{}}
	for s := range start.to.live {
		start.sets[s] = "0"
	}
	for _, c := range w.counters {
		if c.keepsRequests {
			start.sets[c.slot] = "bag{}"
		}
	}
	return w.target(start, nil)
}

func (w *viewWriter) findLiveSlots() {
	w.learning = true
	for _, p := range w.points {
		if w.at = p; !w.halted(1) {
			p.offers()
		}
	}
	w.learning = false
	type use struct {
		at   *point
		slot slot
	}
	var todo []use
	for _, p := range w.points {
		for s := range p.live {
			todo = append(todo, use{p, s})
		}
	}
	for found := 0; len(todo) > 0 && !w.halted(1) && w.fits(found); found++ {
		u := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		for _, e := range u.at.sources {
			if e.sets[u.slot] == "" && !e.from.live[u.slot] {
				e.from.live[u.slot], todo = true, append(todo, use{e.from, u.slot})
			}
		}
	}
}

func (w *viewWriter) newPoint(pos diag.Pos, offers code) *point {
	p := &point{name: w.process, pos: pos, offers: offers, live: map[slot]bool{}}
	w.points = append(w.points, p)
	return p
}

func (p *point) slots() []slot { return slices.Sorted(maps.Keys(p.live)) }

// read gives the text of a slot that the current point needs.
func (w *viewWriter) read(s slot) string {
	w.at.live[s] = true
	return string(s)
}

// target writes the point that l leads to, after a request for p unless that is nil.
func (w *viewWriter) target(l link, p *syntax.Primitive) string {
	if w.learning {
		l.to.sources = append(l.to.sources, edge{w.at, l.sets})
		return ""
	}
	items := []string{l.to.name}
	if w.written += len(l.to.live); !w.fits(w.written) {
		return ""
	}
	for _, s := range l.to.slots() {
		items = append(items, cmp.Or(l.sets[s], w.counted(s, p)))
	}
	return list(items)
}

// binding gives l after the bindings of p.
func (w *viewWriter) binding(p *syntax.Primitive, l link) link {
	sets := assignment{}
	for k, f := range p.Fields {
		if f.Kind == syntax.Bind {
			sets[w.variables[f.Var.Index]] = fmt.Sprintf("field(%d)", k)
		}
	}
	maps.Copy(sets, l.sets)
	return link{l.to, sets}
}

// after writes the point that follows a step.
func (w *viewWriter) after(p *syntax.Primitive, l link) string {
	if p.Op == linda.In || p.Op == linda.Read {
		l = w.binding(p, l)
	}
	return w.target(l, p)
}

func (w *viewWriter) jump(l link) code {
	return func() string { return call("jump", w.target(l, nil)) }
}

// body gives the offers at the start of b.
func (w *viewWriter) body(b *syntax.Body) code {
	if len(b.Steps) == 0 {
		return w.tail(b.Tail)
	}
	next := w.sequence(b.Steps[1:], w.tailLink(b.Tail))
	if p, ok := b.Steps[0].(*syntax.Primitive); ok {
		return w.primitive(p, next)
	}
	return w.jump(w.sequence(b.Steps[:1], next))
}

func (w *viewWriter) bodyLink(b *syntax.Body) link { return w.sequence(b.Steps, w.tailLink(b.Tail)) }

func (w *viewWriter) tailLink(tail syntax.Tail) link {
	var pos diag.Pos
	switch tail := tail.(type) {
	case *syntax.Jump:
		return link{to: w.processes[tail.Target.Index]}
	case *syntax.Nil:
		pos = tail.Pos
	case *syntax.If:
		pos = tail.Pos
	case *syntax.Choice:
		pos = tail.Pos
	}
	return link{to: w.newPoint(pos, w.tail(tail))}
}

func (w *viewWriter) tail(tail syntax.Tail) code {
	switch tail := tail.(type) {
	case *syntax.Nil:
		return func() string { return call("mayEnd", w.site(tail.Pos)) }
	case *syntax.Choice:
		var alternatives []code
		for _, b := range tail.Alternatives {
			alternatives = append(alternatives, w.body(b))
		}
		return func() string { return union(alternatives) }
	case *syntax.If:
		if p := tail.Test; p != nil {
			found, none := w.binding(p, w.bodyLink(tail.Then)), w.bodyLink(tail.Else)
			return func() string { return w.offer("probe", p, w.target(found, p), w.target(none, p)) }
		}
		yes, no := w.body(tail.Then), w.body(tail.Else)
		return func() string {
			test := w.expr(tail.Cond)
			if test.mayFail {
				return fmt.Sprintf("branch(%s, %s,\n    %s,\n    %s)", test.text, w.site(tail.Pos), yes(), no())
			}
			return fmt.Sprintf("(if %s\n    then %s\n    else %s)", test.text, yes(), no())
		}
	default:
		return w.jump(w.tailLink(tail))
	}
}

// sequence gives the start of some steps that go on to next.
func (w *viewWriter) sequence(steps []syntax.Step, next link) link {
	for _, step := range slices.Backward(steps) {
		switch step := step.(type) {
		case *syntax.Primitive:
			next = link{to: w.newPoint(step.Pos, w.primitive(step, next))}
		case *syntax.Random:
			next = w.random(step, next)
		case *syntax.Rep:
			next = w.rep(step, next)
		}
	}
	return next
}

func (w *viewWriter) primitive(p *syntax.Primitive, next link) code {
	return func() string { return w.offer("offer", p, w.after(p, next)) }
}

func (w *viewWriter) offer(function string, p *syntax.Primitive, next ...string) string {
	fields := w.fields(w.narrowed(p), func(f syntax.Field) term {
		value := w.expr(f.Expr)
		// Only what is put into the space can come back to grow again.
		if p.Op == linda.Out && value.mayFail {
			value.text = call("bounded", value.text)
		}
		return value
	})
	if w.learning {
		return ""
	}
	text := call(function, append([]string{kindSymbols[p.Op], fields.text, w.site(p.Pos)}, next...)...)
	if fields.mayFail {
		return call("checked", text)
	}
	return text
}

// narrowed gives p with one value for each anonymous actual whose value makes no difference.
func (w *viewWriter) narrowed(p *syntax.Primitive) *syntax.Primitive {
	q := *p
	q.Fields = slices.Clone(p.Fields)
	for k, f := range p.Fields {
		if !w.learning && w.valueIsIdle(p, k) {
			value := linda.Int(w.model.bounds.MinInt)
			if f.Type == syntax.Str {
				value = linda.Str(w.model.strings[0])
			}
			q.Fields[k].Kind, q.Fields[k].Expr = syntax.Value, &syntax.Expr{Op: syntax.Literal, Type: f.Type, Value: value}
		}
	}
	return &q
}

func (w *viewWriter) random(r *syntax.Random, next link) link {
	owed, self := slot(w.name("owed")), w.newPoint(r.Pos, nil)
	start := link{self, assignment{owed: fmt.Sprintf("1..%d", len(r.Primitives))}}
	test := "%d in %s"
	if w.orderIsIdle(r) {
		test = "%d == min(%s)"
	}
	var alternatives []code
	for i, p := range r.Primitives {
		alternatives = append(alternatives, func() string {
			rest := link{self, assignment{owed: fmt.Sprintf("%s - {%d}", owed, i+1)}}
			after := fmt.Sprintf("if size(%s) > 1 then %s else %s", owed, w.after(p, rest), w.after(p, next))
			return fmt.Sprintf("(if %s then %s else {})", fmt.Sprintf(test, i+1, w.read(owed)), w.offer("offer", p, after))
		})
		// A variable that is about to be bound need not bring its old value along.
		if p.Op == linda.In || p.Op == linda.Read {
			for s := range w.binding(p, link{}).sets {
				start.sets[s] = "0"
			}
		}
	}
	for _, p := range r.Primitives {
		for _, e := range exprsOf(p) {
			if e.Op == syntax.Variable {
				delete(start.sets, w.variables[e.Var.Index])
			}
		}
	}
	self.offers = func() string { return union(alternatives) }
	return start
}

func (w *viewWriter) rep(r *syntax.Rep, next link) link {
	if r.Max == 0 {
		return next
	}
	self := w.newPoint(r.Pos, nil)
	first := w.sequence(r.Steps, link{to: self})
	least, leave := r.Min, w.jump(next)
	if mayBeEmpty(r.Steps) {
		least = 0
	}
	if least == 0 && r.Max == syntax.Unbounded {
		self.offers = func() string { return union([]code{w.jump(first), leave}) }
		return link{to: self}
	}
	rounds := slot(w.name("rounds"))
	again := link{first.to, assignment{rounds: fmt.Sprintf("%s + 1", rounds)}}
	maps.Copy(again.sets, first.sets)
	repeat := w.jump(again)
	if r.Max == syntax.Unbounded {
		again.sets[rounds] = fmt.Sprintf("min(%s + 1, %d)", rounds, least)
	} else {
		repeat = w.when(rounds, " < ", r.Max, repeat)
	}
	self.offers = func() string { return union([]code{repeat, w.when(rounds, " >= ", least, leave)}) }
	return link{self, assignment{rounds: "0"}}
}

func (w *viewWriter) when(rounds slot, sign string, n int64, offers code) code {
	return func() string {
		return "(if " + w.read(rounds) + sign + strconv.FormatInt(n, 10) + " then " + offers() + " else {})"
	}
}

func mayBeEmpty(steps []syntax.Step) bool {
	return !slices.ContainsFunc(steps, func(step syntax.Step) bool {
		r, isRep := step.(*syntax.Rep)
		return !isRep || r.Min > 0 && !mayBeEmpty(r.Steps)
	})
}

// union joins sets of offers. A long row is halved, which keeps the nesting shallow.
func union(parts []code) string {
	if half := len(parts) / 2; half > 16 {
		return "(" + union(parts[:half]) + ")\n  + (" + union(parts[half:]) + ")"
	}
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part()
	}
	return strings.Join(texts, "\n  + ")
}

func call(function string, args ...string) string {
	return function + "(" + strings.Join(args, ", ") + ")"
}

func list(items []string) string { return "[" + strings.Join(items, ", ") + "]" }
