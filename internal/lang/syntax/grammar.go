package syntax

// The syntax tree. Its tags state the grammar, from which the tests build a second parser.
// The grammar is left-factored, so the parser needs no lookahead, and chains of operators are
// lists, so only brackets, `if` and binders make it recurse. The lexer supplies the semicolons
// that may be left out. Pos is where a node starts, and EndPos where the token after it starts.

import "ccscheck/internal/base/parsing"

// A Position is a place in the source of a [Unit].
type Position = parsing.Position

// A File is a sequence of statements.
type File struct {
	Statements []*Statement `parser:"(@@ ';')*"`
}

// A Statement has exactly one field set.
type Statement struct {
	Import   *Quoted   `parser:"  'import':Keyword @@"`
	Consts   []*Const  `parser:"| 'const':Keyword @@ (',' @@)*"`
	Enum     *Enum     `parser:"| 'enum':Keyword @@"`
	Fun      *Fun      `parser:"| 'fun':Keyword @@"`
	Chan     *Chan     `parser:"| 'chan':Keyword @@"`
	Set      *Set      `parser:"| 'set':Keyword @@"`
	Prop     *Prop     `parser:"| 'prop':Keyword @@"`
	Equation *Equation `parser:"| @@"`
	Claim    *Claim    `parser:"| @@"`
	Agent    *Agent    `parser:"| 'agent':Keyword @@ | @@"`
}

// A Name starts in upper case: an agent, a set, a prop or a fixpoint variable.
type Name struct {
	Pos  Position
	Text string `parser:"@Name"`
}

// An Ident names data.
type Ident struct {
	Pos  Position
	Text string `parser:"@Ident"`
}

// A Word is a channel or a relation.
type Word struct {
	Pos  Position
	Text string `parser:"@Word"`
}

// Quoted is a string literal, quotes included.
type Quoted struct {
	Pos Position
	Raw string `parser:"@String"`
}

// Const is `N = e`: a constant, the parameter of a fixpoint, or a change to a field.
type Const struct {
	Name  *Ident `parser:"@@ '='"`
	Value *Expr  `parser:"@@"`
}

// Enum is `enum Colour = {red, green}`.
type Enum struct {
	Name    *Ident    `parser:"@@ '=' '{'"`
	Symbols []*Symbol `parser:"(@@ (',' @@)*)? '}'"`
}

// A Symbol with fields is a constructor.
type Symbol struct {
	Name   *Ident   `parser:"@@"`
	Fields []*Field `parser:"('(' @@ (',' @@)* ')')?"`
}

// Field is `bal` or `bal: D`.
type Field struct {
	Name   *Ident `parser:"@@"`
	Domain *Expr  `parser:"(':' @@)?"`
}

// Fun is `fun f(x) = e`.
type Fun struct {
	Name   *Ident   `parser:"@@"`
	Params []*Ident `parser:"'(' (@@ (',' @@)*)? ')'"`
	Body   *Expr    `parser:"'=' @@"`
}

// Chan is `chan put, get: D1, D2`.
type Chan struct {
	Names   []*Word `parser:"@@ (',' @@)* ':'"`
	Domains []*Expr `parser:"@@ (',' @@)*"`
}

// Set is `set L = {...}`.
type Set struct {
	Name  *Name      `parser:"@@ '='"`
	Value *ActionSet `parser:"@@"`
}

// Prop is `prop Name[i](A) = f`.
type Prop struct {
	Name   *Name    `parser:"@@"`
	Data   []*Ident `parser:"('[' @@ (',' @@)* ']')?"`
	Params []*Name  `parser:"('(' @@ (',' @@)* ')')?"`
	Body   *Formula `parser:"'=' @@"`
}

// Equation is `X max= f` or `X min= f`. The sign is in any letter case.
type Equation struct {
	Pos  Position
	Name string   `parser:"@Equation"`
	Sign string   `parser:"@(Word | Name) '='"`
	Body *Formula `parser:"@@"`
}

// Agent is `P(x) = process`.
type Agent struct {
	Name   *Name    `parser:"@@"`
	Params []*Ident `parser:"('(' @@ (',' @@)* ')')?"`
	Body   *Process `parser:"'=' @@"`
}

// A Claim is a check or a refute.
type Claim struct {
	Pos, EndPos Position
	Verb        string     `parser:"@('check':Keyword | 'refute':Keyword)"`
	Title       *Quoted    `parser:"( @@"`
	Settings    []*Setting `parser:"  ('with':Keyword @@ (',' @@)*)? ':'"`
	// Untitled holds the settings of a claim that has no title.
	Untitled []*Setting `parser:"| 'with':Keyword @@ (',' @@)* ':' )?"`
	Left     *Process   `parser:"@@"`
	Question *Question  `parser:"@@"`
}

// A Setting is `N = e` or `N in S`.
type Setting struct {
	EndPos Position
	Name   *Ident `parser:"@@"`
	Each   bool   `parser:"('=' | @'in':Keyword)"`
	Value  *Expr  `parser:"@@"`
}

// A Question is what follows the first process of a claim.
type Question struct {
	Pos     Position
	Formula *Formula `parser:"  '|=' ( @@"`
	Runs    *Runs    `parser:"       | 'ltl':Keyword @@ )"`
	Op      string   `parser:"| @('~' | '~~' | '<=')"`
	Right   *Process `parser:"  @@"`
	By      *Word    `parser:"  ('by':Keyword @@)?"`
}

// A Process is a choice.
type Process struct {
	Pos, EndPos Position
	Choices     []*Parallel `parser:"@@ ('+' @@)*"`
}

// Parallel is a composition.
type Parallel struct {
	Parts []*Prefixed `parser:"@@ ('|' @@)*"`
}

// Prefixed is a process behind any number of prefixes.
type Prefixed struct {
	Pos, EndPos Position
	Prefixes    []*Prefix `parser:"(@@ '.')*"`
	Rest        *Operand  `parser:"@@"`
}

// A Prefix is an action, or the head of a sum, a par or a let.
type Prefix struct {
	Pos     Position
	Tau     bool      `parser:"  @Tau"`
	Output  *Output   `parser:"| \"'\" @@"`
	Input   *Input    `parser:"| @@"`
	Over    string    `parser:"| @('sum':Keyword | 'par':Keyword)"`
	Binders []*Binder `parser:"  @@ (',' @@)*"`
	Lets    []*Let    `parser:"| 'let':Keyword @@ (',' @@)*"`
}

// A Port is a channel with its indices.
type Port struct {
	Channel *Word   `parser:"@@"`
	Indices []*Expr `parser:"('[':Attached @@ (',' @@)* ']')?"`
}

// Output is an output after its quote.
type Output struct {
	Port   *Port   `parser:"@@"`
	Values []*Expr `parser:"('(':Attached @@ (',' @@)* ')')?"`
}

// Input is an input with the variables that it binds.
type Input struct {
	Port      *Port       `parser:"@@"`
	Variables []*Variable `parser:"('(':Attached @@ (',' @@)* ')')?"`
}

// Variable is `x` or `x: D`, where x may be any pattern.
type Variable struct {
	EndPos  Position
	Pattern *Pattern `parser:"@@"`
	Domain  *Expr    `parser:"(':' @@)?"`
}

// Binder is `x in S`.
type Binder struct {
	Pattern *Pattern `parser:"@@ 'in':Keyword"`
	Over    *Expr    `parser:"@@"`
}

// Let is `x = e`.
type Let struct {
	Pattern *Pattern `parser:"@@ '='"`
	Value   *Expr    `parser:"@@"`
}

// An Operand is a conditional, or an atom with its postfix operators.
type Operand struct {
	Pos     Position
	If      *Expr      `parser:"  'if':Keyword @@ 'then':Keyword"`
	Then    *Prefixed  `parser:"  @@"`
	Else    *Prefixed  `parser:"  ('else':Keyword @@)?"`
	Nil     bool       `parser:"| ( @('0':Int | 'nil':Keyword)"`
	Group   *Process   `parser:"  | '(' @@ ')'"`
	Agent   *Name      `parser:"  | @@"`
	Named   []*Named   `parser:"    ('(':Attached ( @@ (',' @@)*"`
	Args    []*Expr    `parser:"    | @@ (',' @@)* ) ')')? )"`
	Postfix []*Postfix `parser:"  @@*"`
}

// Named is the argument `bal = e`.
type Named struct {
	Pos, EndPos Position
	Name        string `parser:"@Parameter '='"`
	Value       *Expr  `parser:"@@"`
}

// Postfix is a restriction, a hiding or a relabelling.
type Postfix struct {
	Pos      Position
	Restrict *ActionSet  `parser:"  '\\\\' @@"`
	Hide     *ActionSet  `parser:"| '/' @@"`
	Relabel  []*Renaming `parser:"| '[' @@ (',' @@)* ']'"`
}

// Renaming is `new/old`.
type Renaming struct {
	Tau bool  `parser:"(@Tau"`
	New *Port `parser:"| @@) '/'"`
	Old *Port `parser:"@@"`
}

// An ActionSet is a name or a list in braces.
type ActionSet struct {
	Name    *Name     `parser:"  @@"`
	Members []*Member `parser:"| '{' (@@ (',' @@)*)? '}'"`
}

// A Member is a set's name or an action. Its indices and values may be `_`.
type Member struct {
	Pos, EndPos Position
	Set         *Name   `parser:"  @@"`
	Text        *Quoted `parser:"| @@"`
	Tau         bool    `parser:"| @Tau"`
	Output      *Output `parser:"| \"'\" @@"`
	Input       *Output `parser:"| @@"`
}

// A Formula is a chain of implications.
type Formula struct {
	Pos, EndPos Position
	Parts       []*Disjunction `parser:"@@ ('=>' @@)*"`
}

// A Disjunction is a chain of `or`.
type Disjunction struct {
	Parts []*Conjunction `parser:"@@ ('or':Keyword @@)*"`
}

// A Conjunction is a chain of `and`.
type Conjunction struct {
	Parts []*Modal `parser:"@@ ('and':Keyword @@)*"`
}

// Modal is an atom behind any number of negations and modalities.
type Modal struct {
	Pos, EndPos Position
	Operators   []*Operator `parser:"@@*"`
	Atom        *Atom       `parser:"@@"`
}

// An Operator is `not` or a modality. Only a weak modality may have no path.
type Operator struct {
	Not    bool   `parser:"  @'not':Keyword"`
	Strong string `parser:"| @('<' | '[')"`
	Path   *Path  `parser:"  @@ Closer"`
	Weak   string `parser:"| @('<<' | '[[')"`
	Steps  *Path  `parser:"  @@? Closer"`
}

// An Atom is a formula that no operator splits.
type Atom struct {
	Pos        Position
	Constant   string      `parser:"  @('tt':Keyword | 'ff':Keyword)"`
	Val        *Expr       `parser:"| 'val':Keyword '(' @@ ')'"`
	Observed   *Observed   `parser:"| @@"`
	Group      *Formula    `parser:"| '(' @@ ')'"`
	Fixpoint   *Fixpoint   `parser:"| @@"`
	Quantifier *Quantifier `parser:"| @@"`
	Use        *Use        `parser:"| @@"`
	Set        *ActionSet  `parser:"| @@"`
}

// Observed is `@Agent` or `@Agent(e, _)`.
type Observed struct {
	Pos   Position
	Agent string  `parser:"'@' @Agent"`
	Args  []*Expr `parser:"('(':Attached @@ (',' @@)* ')')?"`
}

// Fixpoint is `nu X[n = 0] . f`.
type Fixpoint struct {
	Sign   string   `parser:"@('nu':Keyword | 'mu':Keyword)"`
	Name   *Name    `parser:"@@"`
	Params []*Const `parser:"('[':Attached @@ (',' @@)* ']')? '.'"`
	Body   *Formula `parser:"@@"`
}

// Quantifier is `forall x in S . f`, or the same with `exists` or `let`.
type Quantifier struct {
	Head *Head    `parser:"@@"`
	Body *Formula `parser:"@@"`
}

// A Head is a quantifier or a let, up to its dot. The Kind of a let is "".
type Head struct {
	Kind    string    `parser:"( @('forall':Keyword | 'exists':Keyword)"`
	Binders []*Binder `parser:"  @@ (',' @@)*"`
	Lets    []*Let    `parser:"| 'let':Keyword @@ (',' @@)* ) '.':Sign"`
}

// Use is a prop, a parameter or a fixpoint variable, with its arguments.
type Use struct {
	Name *Name      `parser:"@@"`
	Data []*Expr    `parser:"('[':Attached @@ (',' @@)* ']')?"`
	Args []*Formula `parser:"('(':Attached @@ (',' @@)* ')')?"`
}

// A Path is a choice between sequences of steps.
type Path struct {
	Choices []*Sequence `parser:"@@ ('|' @@)*"`
}

// A Sequence is steps in a row.
type Sequence struct {
	Steps []*Step `parser:"@@ ('.' @@)*"`
}

// A Step is a list of actions or a group, with its `*` and `+`.
type Step struct {
	Group    *Path     `parser:"( '(' @@ ')'"`
	Except   bool      `parser:"| @'-'"`
	Excepted []*Member `parser:"  (@@ (',' @@)*)?"`
	Members  []*Member `parser:"| @@ (',' @@)* )"`
	Repeats  []string  `parser:"@('*' | '+')*"`
}
