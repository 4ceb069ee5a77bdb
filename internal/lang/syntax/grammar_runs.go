package syntax

// The syntax tree of claims about runs, in the manner of grammar.go.

// Runs is what follows `ltl`. `fairly` is short for `assuming fair processes`.
type Runs struct {
	Pos         Position
	Formula     *Temporal     `parser:"@@"`
	Fairly      bool          `parser:"( @'fairly':Keyword"`
	Assumptions []*Assumption `parser:"| 'assuming':Keyword @@ (Separator @@)* )?"`
}

// An Assumption is `fair processes` or `fair {a[i]} for i in S`, perhaps after `strongly`.
type Assumption struct {
	Pos, EndPos Position
	Strong      bool       `parser:"@'strongly':Keyword? 'fair':Keyword"`
	Processes   bool       `parser:"( @'processes':Keyword"`
	Set         *ActionSet `parser:"| @@"`
	Binders     []*Binder  `parser:"  ('for':Keyword @@ (',':Sign @@)*)? )"`
}

// A Temporal formula is a chain of `leads to`, which groups to the right.
type Temporal struct {
	Pos, EndPos Position
	Parts       []*TemporalImplication `parser:"@@ ('leads':Keyword 'to':Keyword @@)*"`
}

// A TemporalImplication is a chain of `=>`, which groups to the right.
type TemporalImplication struct {
	Parts []*TemporalDisjunction `parser:"@@ ('=>' @@)*"`
}

// A TemporalDisjunction is a chain of `or`.
type TemporalDisjunction struct {
	Parts []*TemporalConjunction `parser:"@@ ('or':Keyword @@)*"`
}

// A TemporalConjunction is a chain of `and`.
type TemporalConjunction struct {
	Parts []*Until `parser:"@@ ('and':Keyword @@)*"`
}

// Until is a chain of `until`, which groups to the right.
type Until struct {
	Parts []*Moment `parser:"@@ ('until':Keyword @@)*"`
}

// A Moment is an operand behind any number of `not`, `always`, `eventually` and `next`.
// The operand is a group, a quantifier or a let, a set of actions, or another [Atom].
type Moment struct {
	Pos, EndPos Position
	Operators   []string   `parser:"@('not':Keyword | 'always':Keyword | 'eventually':Keyword | 'next':Keyword)*"`
	Group       *Temporal  `parser:"( '(' @@ ')'"`
	Head        *Head      `parser:"| @@"`
	Body        *Temporal  `parser:"  @@"`
	Set         *ActionSet `parser:"| (?= '{') @@"`
	State       *Atom      `parser:"| @@ )"`
}
