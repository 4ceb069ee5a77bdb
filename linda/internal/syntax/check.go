package syntax

// Resolution of names, and the checks that look at one construct at a time.

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/linda"
)

type checker struct {
	poll   *limit.Poller
	faults []*diag.Error

	view      *View
	vars      map[string]*Var
	processes map[string]*Process
}

func check(poll *limit.Poller, file *File) error {
	c := &checker{poll: poll}
	views := map[string]*View{}
	for _, view := range file.Views {
		if first := views[view.Name]; first != nil {
			c.twice("view", view.Name, view.Pos, first.Pos)
		} else {
			views[view.Name] = view
		}
		before := len(c.faults)
		if c.resolve(view, file.Process); len(c.faults) > before {
			continue // the paths of a view with faults mean little
		}
		if err := cmp.Or(c.findUnbound(), findCycles(poll.Context(), view, file)); err != nil {
			return err
		}
	}
	slices.SortStableFunc(c.faults, func(a, b *diag.Error) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	var faults []error
	for _, fault := range c.faults {
		faults = append(faults, fault)
	}
	if c.full() {
		faults = append(faults, &diag.Error{Place: diag.Place{File: c.faults[0].File}, Message: "too many errors; any others are left out"})
	}
	return errors.Join(faults...)
}

// full reports whether there are errors enough. To place one, or to suggest a name, costs a pass over the file.
func (c *checker) full() bool { return len(c.faults) == maxFaults }

// errorf adds an error, unless there are enough.
func (c *checker) errorf(at diag.Pos, format string, args ...any) {
	if !c.full() {
		c.faults = append(c.faults, diag.Errorf(at, format, args...))
	}
}

// errorWithNote is like errorf, and also points at a second place.
func (c *checker) errorWithNote(at diag.Pos, message string, other diag.Pos, note string) {
	if !c.full() {
		fault := diag.Errorf(at, "%s", message)
		fault.Related = append(fault.Related, diag.Errorf(other, "%s", note))
		c.faults = append(c.faults, fault)
	}
}

func (c *checker) twice(what, name string, at, first diag.Pos) {
	c.errorWithNote(at, "the "+what+" "+name+" is defined twice", first, "it is first defined here")
}

func (c *checker) resolve(view *View, start string) {
	c.view, c.vars, c.processes = view, map[string]*Var{}, map[string]*Process{}
	for _, v := range view.Vars {
		if first := c.vars[v.Name]; first != nil {
			c.twice("variable", v.Name, v.Pos, first.Pos)
		} else {
			c.vars[v.Name] = v
		}
	}
	for _, process := range view.Processes {
		if first := c.processes[process.Name]; first != nil {
			c.twice("process", process.Name, process.Pos, first.Pos)
		} else {
			c.processes[process.Name] = process
		}
	}
	if view.Start = c.processes[start]; view.Start == nil {
		message := "the view " + view.Name + " has no start process: it needs a process " + spelt(start) + ", named after the file"
		if near := diag.Nearest(start, maps.Keys(c.processes)); near != "" {
			c.errorWithNote(view.Pos, message, c.processes[near].Pos, "is this the one that you meant?")
		} else {
			c.errorf(view.Pos, "%s", message)
		}
	}
	for _, process := range view.Processes {
		c.body(process.Body)
	}
}

func (c *checker) body(body *Body) {
	c.steps(body.Steps)
	switch tail := body.Tail.(type) {
	case *Jump:
		if tail.Target = c.processes[tail.Name]; tail.Target == nil && !c.full() {
			known := append(slices.Collect(maps.Keys(c.processes)), "NIL")
			c.errorf(tail.Pos, "the view %s has no process %s%s", c.view.Name, tail.Name, diag.Suggest(tail.Name, slices.Values(known)))
		}
	case *Choice:
		for _, alternative := range tail.Alternatives {
			c.body(alternative)
		}
	case *If:
		if tail.Test != nil {
			c.primitive(tail.Test)
		} else if found := c.expr(tail.Cond); found != 0 && found != Bool {
			c.errorf(tail.Cond.Pos, "the condition has type %s, wanted a comparison, an inp or a readp", found)
		}
		c.body(tail.Then)
		c.body(tail.Else)
	}
}

func (c *checker) steps(steps []Step) {
	for _, step := range steps {
		switch step := step.(type) {
		case *Primitive:
			c.primitive(step)
		case *Random:
			c.random(step)
		case *Rep:
			if step.Max != Unbounded && step.Min > step.Max {
				c.errorf(step.Pos, "the lower bound %d is above the upper bound %d", step.Min, step.Max)
			}
			c.steps(step.Steps)
		}
	}
}

func (c *checker) random(random *Random) {
	binders := map[*Var][]*Primitive{}
	for _, p := range random.Primitives {
		c.primitive(p)
		for v := range p.Binds(false) {
			if !slices.Contains(binders[v], p) && len(binders[v]) < 2 { // of two, one is a sibling
				binders[v] = append(binders[v], p)
			}
		}
	}
	for _, p := range random.Primitives {
		p.Walk(func(e *Expr) {
			at := slices.IndexFunc(binders[e.Var], func(binder *Primitive) bool { return binder != p })
			if e.Var == nil || at < 0 {
				return
			}
			c.errorWithNote(e.Pos, e.Name+" is bound by another primitive of this random, which may come before or after",
				binders[e.Var][at].Pos, "it is bound here")
		})
	}
}

func (c *checker) primitive(p *Primitive) {
	if p.Form == Not {
		c.primitive(p.Negated)
	}
	for i := range p.Fields {
		field := &p.Fields[i]
		switch field.Kind {
		case Bind:
			if field.Var = c.variable(field.Name, field.Pos); field.Var != nil {
				field.Type = field.Var.Type
			}
		case Value:
			if field.Type = c.expr(field.Expr); field.Type == Bool {
				c.errorf(field.Pos, "the field has type bool, wanted int or str")
			}
		}
		if p.Op == linda.Out && field.IsFormal() {
			c.errorf(field.Pos, "out cannot have a formal field; write a value, or int or str for any value")
		}
	}
	if p.Op == linda.Eval && p.Form == Tuple {
		const rule = `eval takes one string, the name of a process, or "*"`
		if name := p.Fields[0]; name.IsFormal() || name.Type == Int {
			c.errorf(name.Pos, rule)
		} else if len(p.Fields) > 1 {
			c.errorf(p.Fields[1].Pos, rule)
		}
	}
}

func (c *checker) variable(name string, at diag.Pos) *Var {
	v := c.vars[name]
	if v == nil && !c.full() {
		known := append(slices.Collect(maps.Keys(c.vars)), "int", "str")
		hint := cmp.Or(diag.Suggest(name, slices.Values(known)), "; declare it with var, or put a string in quotes")
		c.errorf(at, "the view %s has no variable %s%s", c.view.Name, name, hint)
	}
	return v
}

// expr gives the type of e, or 0 if a fault has been reported that hides it.
func (c *checker) expr(e *Expr) Type {
	switch e.Op {
	case Literal:
		if e.Type = Int; e.Value.IsStr() {
			e.Type = Str
		}
	case Variable:
		if e.Var = c.variable(e.Name, e.Pos); e.Var != nil {
			e.Type = e.Var.Type
		}
	case Count:
		c.primitive(e.Counted)
		e.Type, e.Index = Int, len(c.view.Counted)
		c.view.Counted = append(c.view.Counted, e.Counted)
	case Plus, Minus, Negation:
		if e.Type = Int; e.Op == Negation {
			e.Type = Bool
		}
		if x := c.expr(e.X); x != e.Type {
			if x != 0 {
				c.errorf(e.Pos, "%s has an operand of type %s, wanted %s%s", e.Op, x, e.Type, bracketHint(e.Op))
			}
			e.Type = 0
		}
	default:
		if x, y := c.expr(e.X), c.expr(e.Y); x != 0 && y != 0 {
			e.Type = c.binary(e, x, y)
		}
	}
	return e.Type
}

func (c *checker) binary(e *Expr, x, y Type) Type {
	fits, result, wanted := x == Int, x, "two ints"
	switch e.Op {
	case Add:
		fits, wanted = x != Bool, "two ints or two strs"
	case And, Or:
		fits, wanted = x == Bool, "two bools"
	case Eq, Ne, Lt, Le, Gt, Ge:
		fits, result, wanted = true, Bool, "two of one type"
	}
	if !fits || x != y {
		c.errorf(e.Pos, "%s has operands of type %s and %s, wanted %s%s", e.Op, x, y, wanted, bracketHint(e.Op))
		return 0
	}
	return result
}

func bracketHint(op Op) string {
	if op == And || op == Or || op == Negation {
		return "; put each comparison in brackets"
	}
	return ""
}
