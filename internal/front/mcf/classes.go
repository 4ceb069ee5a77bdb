package mcf

// A quantifier over a sort that cannot be listed has an instance for each of a few values, its points,
// and for each of a few classes, which between them hold all the other values.
//
// The body is evaluated with the variable standing for a whole class, at first the whole sort. Asked whether
// it equals 3, the class gives up 3 as a point and says no. Asked whether it is below 5, it gives up the
// numbers from 5 on as another class and says yes. A class only shrinks, so every answer holds for all that
// is left at the end, and the one instance is exact for each of those. This is symbolic execution (King, 1976),
// with constraints so simple that no solver is needed. It evaluates the body once for each point and class.
//
// So `forall k: Nat. [a(k)]f` has a point for each label a(k), and one class. Of two variables, the inner
// gives up the outer as a point. Any other question blurs the class, and has an unknown answer. A blurred
// class of few numbers is replaced by its members. Whether a class of an undeclared sort has any member is
// unknown too, unless one has been seen elsewhere.
//
// The body of a fixpoint with data is expanded later, and may put a question to a class that has closed.
// That is noted as a lesson for the variable, and the whole expansion is stale and must be made again.

import (
	"maps"
	"slices"

	"ccscheck/internal/base/checked"
	"ccscheck/internal/base/diag"
)

// maxMembers is the size up to which a blurred class is replaced by its members.
const maxMembers = 100_000

// A partition divides the sort of one variable, in one evaluation of its quantifier.
type partition struct {
	variable *variable
	points   []point
	taken    map[string]bool // the texts of the points
	classes  []*class
}

// A point exists if it is of the sort.
type point struct{ value, exists value }

// A class is the values of a sort, or its numbers from least to most, that are not points.
type class struct {
	*partition
	least, most int64
	// age is greater in the class of an inner variable.
	age                      int
	blurred, closed, dropped bool
}

// A lesson is what closed classes of a variable have been asked.
type lesson struct {
	points  map[string]point
	cuts    map[int64]bool // each starts a class
	blurred bool
}

// An instance is the result of a quantifier's body for a point or a class.
type instance[Result any] struct {
	result Result
	exists value // yes, or an unknown
}

func (p *partition) sort() *sort { return p.variable.sort }

// instances evaluates a body for all values of some variables.
func instances[Result any](e *expander, vars []*variable, env *environment, body func(*environment) Result) (all []instance[Result]) {
	if len(vars) == 0 {
		e.countInstance()
		return []instance[Result]{{body(env), yes}}
	}
	try := func(v value) []instance[Result] { return instances(e, vars[1:], env.with(vars[0], v), body) }
	keep := func(found []instance[Result], exists value) {
		for _, i := range found {
			i.exists = exists.and(i.exists)
			all = append(all, i)
		}
	}
	p := e.newPartition(vars[0])
	for i := 0; i < len(p.classes) && e.err == nil; i++ {
		c, doubts := p.classes[i], len(e.doubts)
		e.classes++
		c.age = e.classes
		found := try(value{kind: kindMember, class: c})
		if exists := e.close(c); c.dropped {
			e.doubts = e.doubts[:doubts]
		} else {
			keep(found, exists)
		}
	}
	ofClasses := len(all)
	for i := 0; i < len(p.points) && e.err == nil; i++ {
		keep(try(p.points[i].value), p.points[i].exists)
	}
	return slices.Concat(all[ofClasses:], all[:ofClasses]) // evidence is clearer with a point
}

func (e *expander) newPartition(v *variable) *partition {
	p := &partition{variable: v}
	if v.sort.values != nil {
		for _, member := range v.sort.values {
			p.points = append(p.points, point{member, yes})
		}
		return p
	}
	l, least := e.lesson(v), v.sort.least
	p.taken = map[string]bool{}
	for _, text := range slices.Sorted(maps.Keys(l.points)) {
		p.add(l.points[text].value, e.has(v.sort, l.points[text].value, e.Pos(v.name.Pos)).and(l.points[text].exists))
	}
	for _, cut := range slices.Sorted(maps.Keys(l.cuts)) {
		p.classes, least = append(p.classes, &class{partition: p, least: least, most: cut - 1}), cut
	}
	p.classes = append(p.classes, &class{partition: p, least: least, most: noMost})
	return p
}

func (e *expander) lesson(v *variable) *lesson {
	if e.lessons[v] == nil {
		e.lessons[v] = &lesson{points: map[string]point{}, cuts: map[int64]bool{}}
	}
	return e.lessons[v]
}

func (p *partition) add(v, exists value) {
	if text := v.String(); !p.taken[text] {
		p.taken[text], p.points = true, append(p.points, point{v, exists})
	}
}

func (c *class) isBounded() bool {
	return c.sort().kind == sortNumber && c.least != noLeast && c.most != noMost
}

func (c *class) isSmall() bool {
	width, ok := checked.Sub(c.most, c.least)
	return c.isBounded() && ok && width < maxMembers
}

// close ends the questions to a class, and says whether it has a member. It drops one that has none, or is replaced.
func (e *expander) close(c *class) (exists value) {
	c.closed = true
	s, at := c.sort(), e.Pos(c.variable.name.Pos)
	e.spend(len(c.points))
	if c.isBounded() {
		// Each point that is not concrete may be one more of its numbers.
		width, ok := checked.Sub(c.most, c.least)
		for _, p := range c.points {
			if p.value.kind != kindNumber || p.value.n >= c.least && p.value.n <= c.most {
				width--
			}
		}
		mayBeEmpty := ok && width < 0
		if c.dropped = mayBeEmpty || c.isSmall() && (c.blurred || e.lesson(c.variable).blurred); c.dropped {
			for n := c.least; n <= c.most; n++ {
				c.add(number(n), yes)
			}
		}
	}
	if s.endless || len(c.points) == 0 || e.hasSpare(c) { // no sort is empty
		return yes
	}
	if s.kind == sortStruct {
		return e.unknown(at, nil, "the sort %s cannot be listed, and may have no value for %s beside those in the labels", s.name.Text, c.variable.name.Text)
	}
	return e.unknown(at, nil, "the sort %s is not declared, and may or may not have a value for %s beside those in the labels; %s",
		s.name.Text, c.variable.name.Text, declareSort(s))
}

// hasSpare reports whether more members of an undeclared sort have been seen than the points can be.
func (e *expander) hasSpare(c *class) bool {
	u := e.uses[c.sort()]
	return u != nil && len(u.members) > len(c.points)
}

func (e *expander) blur(c *class) {
	if c.blurred = true; c.closed && !c.dropped && c.isSmall() {
		e.lesson(c.variable).blurred, e.stale = true, true
	}
}

// memberEquals compares the members of a class with a value that is not the member of a younger one.
func (e *expander) memberEquals(member, v value, at diag.Pos) value {
	c, nameable := member.class, true
	if v.class == c {
		return boolean(member.n == v.n)
	}
	if member.n != 0 && v.isNumeric() {
		v.n, nameable = checked.Sub(v.n, member.n)
	} else if member.n != 0 {
		nameable = false
	}
	// A point must mean something where the quantifier stands.
	v.each(func(part value) {
		nameable = nameable && (part.kind < kindUnseen || part.kind == kindMember && part.class.age < c.age && !c.closed)
	})
	switch {
	case !nameable:
		return e.unknown(at, []value{member, v}, "this comparison cannot be worked out for every %s: %s", c.variable.name.Text, c.sort().name.Text)
	case c.taken[v.String()], v.kind == kindNumber && member.isNumeric() && (v.n < c.least || v.n > c.most):
		return no
	}
	exists := e.has(c.sort(), v, at)
	if exists.is(false) {
		return no
	}
	if c.add(v, exists); c.closed {
		e.lesson(c.variable).points[v.String()], e.stale = point{v, exists}, true
	}
	return no
}

// less compares two numeric values.
func (e *expander) less(a, b value, at diag.Pos) value {
	if a.class == b.class {
		return boolean(a.n < b.n)
	}
	// With x and y for the members, or for 0: x + a.n < y + b.n just if x - y < gap.
	gap, ok := checked.Sub(b.n, a.n)
	switch ok = ok && gap > noLeast+2 && gap < noMost-2; {
	case ok && b.class == nil:
		return boolean(e.isBelow(a.class, gap))
	case ok && a.class == nil:
		return boolean(!e.isBelow(b.class, 1-gap))
	case ok && a.class.exceedsBy(b.class, gap):
		return no
	case ok && b.class.exceedsBy(a.class, 1-gap):
		return yes
	}
	return e.unknown(at, []value{a, b}, "this order cannot be worked out for all values of its variables; bound one with val, or let an action give it its value first")
}

// exceedsBy reports whether each member of c is at least gap more than each of d.
func (c *class) exceedsBy(d *class, gap int64) bool {
	least, ok := checked.Sub(c.least, d.most)
	return c.least != noLeast && d.most != noMost && ok && least >= gap
}

// isBelow reports whether the members of a class are below a number, after cutting it there if need be.
func (e *expander) isBelow(c *class, cut int64) bool {
	if c.least >= cut {
		return false
	}
	if c.most >= cut {
		if c.closed {
			e.lesson(c.variable).cuts[cut], e.stale = true, true
		}
		c.classes, c.most = append(c.classes, &class{partition: c.partition, least: cut, most: c.most}), cut-1
	}
	return true
}

// describe gives a variable's value for evidence. Any member of a class will do, if one can be named.
func describe(v value) string {
	c := v.class
	switch {
	case v.isConcrete():
		return v.String()
	case c == nil:
		return "a value that no label has"
	case !v.isNumeric() || v.n != 0 || slices.ContainsFunc(c.points, func(p point) bool { return !p.value.isConcrete() }):
		return "some other " + c.sort().name.Text
	}
	member, step := number(c.least), int64(1)
	if c.least == noLeast {
		member.n, step = min(c.most, 0), -1
	}
	for c.taken[member.String()] {
		member.n += step
	}
	return member.String()
}
