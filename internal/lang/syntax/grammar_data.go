package syntax

// The syntax tree of data expressions and patterns, in the manner of grammar.go.

// An Expr is operands between binary operators. The resolver applies their precedence.
type Expr struct {
	Pos, EndPos Position
	First       *Unary    `parser:"@@"`
	Rest        []*Binary `parser:"@@*"`
}

// Binary is an operator with its right operand, or `is` with a pattern.
type Binary struct {
	Pos   Position
	Op    string   `parser:"  @(Operator | 'or':Keyword | 'and':Keyword | 'in':Keyword)"`
	Right *Unary   `parser:"  @@"`
	Is    *Pattern `parser:"| 'is':Keyword @@"`
}

// Unary is a primary with its signs and suffixes.
type Unary struct {
	Signs    []*Sign   `parser:"@@*"`
	Primary  *Primary  `parser:"@@"`
	Suffixes []*Suffix `parser:"@@*"`
}

// A Suffix is an index, a field, or `with (bal = e)`.
type Suffix struct {
	Pos   Position
	Index *Expr    `parser:"  '[' @@ ']'"`
	Field *Ident   `parser:"| Dot @@"`
	With  []*Const `parser:"| 'with':Keyword '(' @@ (',' @@)* ')'"`
}

// A Sign is `not` or `-`.
type Sign struct {
	Pos Position
	Op  string `parser:"@('not':Keyword | '-')"`
}

// A Primary is an expression that no operator splits.
type Primary struct {
	Pos      Position
	Int      string    `parser:"  @Int"`
	Name     string    `parser:"| @Ident"`
	Call     bool      `parser:"  (@'('"`
	Args     []*Expr   `parser:"  (@@ (',' @@)*)? ')')?"`
	Group    *Expr     `parser:"| '(' @@ ')'"`
	Bool     string    `parser:"| @('true':Keyword | 'false':Keyword)"`
	String   *Quoted   `parser:"| @@"`
	Observed *Observed `parser:"| @@"`
	If       *Expr     `parser:"| 'if':Keyword @@ 'then':Keyword"`
	Then     *Expr     `parser:"  @@ 'else':Keyword"`
	Else     *Expr     `parser:"  @@"`
	Open     string    `parser:"| @'['"`
	List     *Items    `parser:"  @@? ']'"`
	Brace    string    `parser:"| (@'{' | @'bag':Keyword '{')"`
	Set      *Items    `parser:"  @@? '}'"`
	IsMap    bool      `parser:"| @'map':Keyword '{'"`
	Map      *Entries  `parser:"  @@? '}'"`
	Head     *Head     `parser:"| @@"`
	Body     *Expr     `parser:"  @@"`
}

// Items is the inside of a collection: a list of elements, or a comprehension.
type Items struct {
	First   *Expr     `parser:"@@"`
	Binders []*Binder `parser:"( 'for':Keyword @@ (',' @@)*"`
	Test    *Expr     `parser:"  ('if':Keyword @@)?"`
	Rest    []*Expr   `parser:"| (',' @@)+ )?"`
}

// Entries is the inside of a map, like [Items].
type Entries struct {
	First   *Entry    `parser:"@@"`
	Binders []*Binder `parser:"( 'for':Keyword @@ (',' @@)*"`
	Test    *Expr     `parser:"  ('if':Keyword @@)?"`
	Rest    []*Entry  `parser:"| (',' @@)+ )?"`
}

// An Entry is `key: value`.
type Entry struct {
	Key   *Expr `parser:"@@ ':'"`
	Value *Expr `parser:"@@"`
}

// A Pattern takes a value apart. Its Name is a variable, a symbol or, with Fields, a constructor.
type Pattern struct {
	Pos, EndPos Position
	Name        *Ident     `parser:"  @@"`
	Fields      []*Pattern `parser:"  ('(' @@ (',' @@)* ')')?"`
	IsList      bool       `parser:"| @'['"`
	Elements    []*Pattern `parser:"  (@@ (',' @@)*)? ']'"`
	Pinned      *Pinned    `parser:"| '=' @@"`
	Bool        string     `parser:"| @('true':Keyword | 'false':Keyword)"`
	String      *Quoted    `parser:"| @@"`
	Int         string     `parser:"| @('-' Int | Int)"`
}

// Pinned is the e of the pattern `=e`. It ends before a comparison, so that `in` and `and` can follow it.
type Pinned struct {
	First *Unary        `parser:"@@"`
	Rest  []*Arithmetic `parser:"@@*"`
}

// Arithmetic is a [Binary] that binds more tightly than a comparison.
type Arithmetic struct {
	Pos   Position
	Op    string `parser:"@('..' | '+' | '-' | '*' | '/' | '%')"`
	Right *Unary `parser:"@@"`
}
