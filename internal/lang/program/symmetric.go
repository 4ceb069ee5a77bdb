package program

// `symmetric Site = N;`. No text can name one of these values, and no operation shows their order. So permuting
// them in a state permutes them in all that it can do. Only a claim's settings can single some out.

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/syntax"
	"ccscheck/internal/lang/value"
)

// maxSymmetric bounds the values of one sort.
const maxSymmetric = 10_000

// A Symmetric is one set of interchangeable values.
type Symmetric struct {
	value.Sort
	Name string
	Size int
}

// Symmetrics gives those that the model declares.
func (p *Program) Symmetrics() []Symmetric {
	all := make([]Symmetric, len(p.symmetrics))
	for i, s := range p.symmetrics {
		all[i] = *s
	}
	return all
}

func (l *loader) declareSymmetric(u *unit, c *syntax.Const) {
	s := &Symmetric{Sort: l.heap.NewSort(c.Name.Text), Name: c.Name.Text}
	set, pos := &constant{name: s.Name}, u.Pos(c.Name.Pos)
	l.symmetrics = append(l.symmetrics, s)
	l.declareDatum(s.Name, &datum{pos: pos, constant: set})
	l.define = append(l.define, func() {
		l.checkLookalikes(s)
		l.compileConstant(set, u, c.Value)
		size := set.expr
		set.expr.code = func(m *Machine, env Env) value.Value { return s.build(m, m.Value(&size, env), size.Pos) }
	})
	l.evaluate = append(l.evaluate, func(m *Machine) { set.settle(m, pos) })
}

// build gives the set of the values of s, and fixes its size.
func (s *Symmetric) build(m *Machine, size value.Value, pos diag.Pos) value.Value {
	if size.Kind() != value.KindInt || m.Heap.Number(size) < 0 || m.Heap.Number(size) > maxSymmetric {
		Fail(diag.Errorf(pos, "found %s, wanted the number of values of %s, from 0 to 10,000", m.Heap.Describe(size), s.Name))
	}
	s.Size = int(m.Heap.Number(size))
	start := m.Heap.Pending()
	for index := range s.Size {
		m.Heap.Push(s.Value(index))
	}
	set, err := m.Heap.Collect(value.KindSet, start)
	return m.Heap.Settle(m.result(pos, set, err))
}

// Index gives that of the value that prints as a word, if one can.
func (s *Symmetric) Index(word string) (index int, prints bool) {
	digits, starts := strings.CutPrefix(word, s.Name)
	number, err := strconv.Atoi(digits)
	return number - 1, starts && err == nil && number > 0 && strconv.Itoa(number) == digits
}

// sortPrinting gives the set that has a value which prints as a word, or nil.
func (p *Program) sortPrinting(word string) *Symmetric {
	for _, s := range p.symmetrics {
		if _, prints := s.Index(word); prints {
			return s
		}
	}
	return nil
}

// checkLookalikes refuses a symbol, or another sort, that a label could not tell from a value of s.
func (l *loader) checkLookalikes(s *Symmetric) {
	var alike []string
	for name, d := range l.data {
		isSort := slices.ContainsFunc(l.symmetrics, func(other *Symmetric) bool { return other.Name == name })
		if _, prints := s.Index(name); prints && (d.isSymbol || isSort) {
			alike = append(alike, name)
		}
	}
	if alike != nil {
		name := slices.Min(alike)
		l.fault(diag.Errorf(l.data[name].pos, "%s would print like a value of the symmetric set %s; give it another name", name, s.Name))
	}
}

// checkUnnamed refuses a string step that has a symmetric value outside its own strings.
func (w *walker) checkUnnamed(step *syntax.Quoted) {
	if w.symmetrics == nil {
		return
	}
	text := step.Text()
	text = text[max(0, strings.IndexAny(text, "[(")):]
	if !strings.ContainsAny(text, "[(") {
		return
	}
	text = strings.NewReplacer(`\\`, "", `\'`, "").Replace(text)
	isGap := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("()[]{},:", r) }
	for i, piece := range strings.Split(text, "'") {
		for _, word := range strings.FieldsFunc(piece, isGap) {
			if s := w.sortPrinting(word); s != nil && i%2 == 0 {
				w.errorf(step.Pos, "%s", namelessProblem(word, s))
				return
			}
		}
	}
}

func namelessProblem(word string, s *Symmetric) string {
	return word + " is how a symmetric value prints, but those have no names; bind one, as in x in " + s.Name
}

// Named gives the symmetric values that the settings of its claim have written into b.
func (b *Body) Named() []value.Value { return b.text.unit.named() }

// Named is like [Body.Named].
func (p Part) Named() []value.Value { return p.text.unit.named() }

func (u *unit) named() (values []value.Value) {
	for _, name := range slices.Sorted(maps.Keys(u.locals)) {
		values = append(values, u.locals[name].symmetric...)
	}
	return values
}

// checkSymmetry refuses a setting that has a value which a variant lacks, or that makes a constant tell values apart.
func (s *sweep) checkSymmetry(variant *loader, f fixing) error {
	pos := s.unit.Pos(f.Name.Pos)
	for _, set := range variant.symmetrics {
		highest := -1
		s.heap.EachSymmetric(f.value, func(v value.Value) {
			if sort, index := v.Sort(); sort == set.Sort {
				highest = max(highest, index)
			}
		})
		if highest >= set.Size {
			return diag.Errorf(pos, "%s has a value that a later setting takes out of %s; put that setting first", f.Name.Text, set.Name)
		}
		if f.isConstant && highest >= 0 && !set.keeps(s.heap, f.value) {
			return diag.Errorf(pos, "the constant %s would tell the values of %s apart; use a name that is no constant, and pass it to the agent", f.Name.Text, set.Name)
		}
	}
	return nil
}

// keeps reports whether no permutation of s changes v. A rotation and one swap generate them all.
func (s *Symmetric) keeps(h *value.Heap, v value.Value) bool {
	for _, rotated := range []int{s.Size, min(2, s.Size)} {
		image := h.Permute(v, func(x value.Value) value.Value {
			if sort, index := x.Sort(); sort == s.Sort && index < rotated {
				return sort.Value((index + 1) % rotated)
			}
			return x
		})
		if image != v {
			return false
		}
	}
	return true
}

// findsAmongAll is [Machine.finds] from a deciding value on, in a collection that has no order. It tries the others
// too, since it would tell them apart to meet a fault for some orders only. It leaves env as it is.
func (m *Machine) findsAmongAll(binders []Binder, env Env, test Condition, wanted bool, rest *value.Cursor) {
	h, kept := m.Heap, m.PushEnv(len(env))
	copy(kept, env)
	for loose := h.Loose(); rest.Next(h); h.Release(loose, 0) {
		m.Work(1)
		switch {
		case !binders[0].Bind(m, env, rest.Value):
		case len(binders) > 1:
			m.finds(binders[1:], env, test, wanted)
		default:
			test(m, env)
		}
	}
	copy(env, kept)
	m.PopEnv(kept)
}
