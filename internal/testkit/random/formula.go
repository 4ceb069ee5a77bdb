package random

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
)

// A Formula is a syntax tree. Op is tt, ff, var, not, and, or, =>, nu, mu, or the opener of a modality.
type Formula struct {
	Op    string
	Name  string
	Path  *Path
	Parts []*Formula
}

// A Path is a regular expression. Op is step, ".", "|", "*" or "+".
type Path struct {
	Op string
	// A step is one label, or with Except every other. The label may be "" then.
	Label  string
	Except bool
	Parts  []*Path
}

// NewFormula gives a closed formula over tau, a and b whose variables occur positively.
func NewFormula(r *rand.Rand, depth int) *Formula { return formula(r, depth, map[string]bool{}, false) }

// formula generates under the given parity of negations; bound holds that of each binder.
func formula(r *rand.Rand, depth int, bound map[string]bool, odd bool) *Formula {
	if depth == 0 {
		leaves := []*Formula{{Op: Pick(r, "tt", "ff")}}
		for _, name := range slices.Sorted(maps.Keys(bound)) {
			if bound[name] == odd {
				leaves = append(leaves, &Formula{Op: "var", Name: name}, &Formula{Op: "var", Name: name})
			}
		}
		return Pick(r, leaves...)
	}
	f := &Formula{Op: Pick(r, "not", "and", "and", "or", "or", "=>", "nu", "mu", "nu", "mu", "<", "[", "<", "[", "<<", "[[")}
	switch f.Op {
	case "nu", "mu":
		f.Name, bound = Pick(r, "X", "Y", "Z", "W"), maps.Clone(bound)
		bound[f.Name] = odd
	case "<", "[", "<<", "[[":
		f.Path = path(r, Pick(r, 0, 0, 0, 1, 2))
	}
	f.Parts = []*Formula{formula(r, depth-1, bound, odd != (f.Op == "not" || f.Op == "=>"))}
	if f.Op == "and" || f.Op == "or" || f.Op == "=>" {
		f.Parts = append(f.Parts, formula(r, r.IntN(depth), bound, odd))
	}
	return f
}

// Alternating gives fixpoints of alternating signs around a body in which they all meet.
func Alternating(r *rand.Rand, binders int) *Formula {
	var body func(depth int) *Formula
	body = func(depth int) *Formula {
		if depth == 0 {
			return &Formula{Op: Pick(r, "<", "["), Path: path(r, 0), Parts: []*Formula{{Op: "var", Name: fmt.Sprint("X", r.IntN(binders))}}}
		}
		return &Formula{Op: Pick(r, "and", "or"), Parts: []*Formula{body(depth - 1), body(r.IntN(depth))}}
	}
	f, flip := body(3), r.IntN(2)
	for i := binders - 1; i >= 0; i-- {
		f = &Formula{Op: []string{"nu", "mu"}[(i+flip)%2], Name: fmt.Sprint("X", i), Parts: []*Formula{f}}
	}
	return f
}

func path(r *rand.Rand, depth int) *Path {
	if depth == 0 {
		label := Pick(r, "a", "b", "tau", "")
		return &Path{Op: "step", Label: label, Except: label == "" || r.IntN(4) == 0}
	}
	p := &Path{Op: Pick(r, ".", "|", "*", "+"), Parts: []*Path{path(r, depth-1)}}
	if p.Op == "." || p.Op == "|" {
		p.Parts = append(p.Parts, path(r, r.IntN(depth)))
	}
	return p
}

func (f *Formula) String() string {
	switch f.Op {
	case "tt", "ff":
		return f.Op
	case "var":
		return f.Name
	case "not":
		return fmt.Sprint("not ", f.Parts[0])
	case "nu", "mu":
		return fmt.Sprintf("(%s %s . %s)", f.Op, f.Name, f.Parts[0])
	case "and", "or", "=>":
		return fmt.Sprintf("(%s %s %s)", f.Parts[0], f.Op, f.Parts[1])
	default:
		return fmt.Sprint(f.Op, f.Path, map[string]string{"<": ">", "[": "]", "<<": ">>", "[[": "]]"}[f.Op], f.Parts[0])
	}
}

func (p *Path) String() string {
	switch {
	case p.Op == "step" && p.Except:
		return "-" + p.Label
	case p.Op == "step":
		return p.Label
	case len(p.Parts) == 1:
		return fmt.Sprintf("(%s)%s", p.Parts[0], p.Op)
	default:
		return fmt.Sprintf("(%s %s %s)", p.Parts[0], p.Op, p.Parts[1])
	}
}
