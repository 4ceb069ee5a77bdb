package syntax

// The same characters mean different things in different places: `*` is a
// comment or an operator, `'` a co-name or a string, `in` a channel or a keyword.
// So the lexer keeps a stack of modes. Each opener pushes a mode and the token
// that ends it, and one flag records whether an operand has just ended.

import (
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
)

const (
	tokenWord   = parsing.Word   // a channel
	tokenInt    = parsing.Number // digits
	tokenString = parsing.String // with its quotes
	tokenPunct  = parsing.Sign   // punctuation that has no kind of its own
)

const (
	tokenKeyword   = parsing.OwnKinds + iota
	tokenName      // starts in upper case
	tokenIdent     // a name in data
	tokenOperator  // a binary operator in data
	tokenAttached  // a bracket that follows a name without a space
	tokenCloser    // the end of a modality
	tokenTau       // the silent action
	tokenEquation  // the name that an equation defines
	tokenDot       // the dot before a field
	tokenParameter // the name of an argument in the call of an agent
	tokenAgent     // the name after @
	tokenSeparator // the comma between two assumptions
	tokenSupplied  // a semicolon that is not in the text
)

type mode uint8

const (
	inStatement mode = iota // before the first word of one
	inProcess
	inFormula
	inActions
	inModality
	inData
)

var (
	statementModes = map[string]mode{
		"import": inProcess, "const": inData, "enum": inData, "symmetric": inData, "fun": inData, "chan": inActions,
		"set": inActions, "prop": inFormula, "check": inProcess, "refute": inProcess, "agent": inProcess,
	}
	formulaKeywords = []string{"tt", "ff", "val", "not", "and", "or", "nu", "mu", "forall", "exists", "let"}
	dataKeywords    = []string{"if", "then", "else", "or", "and", "not", "in", "for", "true", "false", "bag"}
	dataOperators   = []string{"==", "=>", "!=", "<=", ">=", "..", "<", ">", "+", "-", "*", "/", "%"}
	longPunctuation = map[mode][]string{inProcess: {"|=", "~~", "<="}, inFormula: {"=>", "<<", "[["}}
	closers         = map[string]string{"(": ")", "[": "]", "{": "}", "<": ">", "<<": ">>", "[[": "]]"}
)

const punctuation = `()[]{}<>,.;:=+-*/\|~'`

type frame struct {
	mode   mode
	closer string // "" for a statement
	opened int    // the offset of the opener
	// open counts the conditionals and binders that have not ended within this frame.
	open int
	// heads lists the tokens of the binders in data that wait for their dots. See lexer_data.go.
	heads []int
	// call says that the frame holds the arguments of an agent.
	call bool
}

// A scanner turns a source into tokens.
type scanner struct {
	source *diag.Source
	at     int
	stack  []frame
	depth  int
	tokens []parsing.Token

	statements bool   // the text is a file, not one expression
	statement  string // the first keyword of the statement; "agent" if it has none
	silentT    bool   // t is another name for tau
	operand    bool   // an operand has just ended
	runs       bool   // the statement has had `ltl`
	assuming   bool   // and `assuming`

	isField  func(name string) bool
	noFields []int // the offsets of the words that look like fields, but whose dots end the heads of binders
	skimming bool  // see outline.go
}

func (l *scanner) top() *frame { return &l.stack[len(l.stack)-1] }

func (l *scanner) previous() parsing.Token {
	if len(l.tokens) == 0 {
		return parsing.Token{}
	}
	return l.tokens[len(l.tokens)-1]
}

func (l *scanner) emit(kind parsing.TokenKind, text string, operand bool) {
	l.tokens = append(l.tokens, parsing.Token{Kind: kind, Text: text, Offset: l.at})
	l.at += len(text)
	l.operand = operand
}

func (l *scanner) push(m mode, closer string) {
	l.stack = append(l.stack, frame{mode: m, closer: closer, opened: l.at})
	l.depth++
}

func (l *scanner) pop() {
	l.closeOperators()
	l.stack = l.stack[:len(l.stack)-1]
	l.depth--
}

func (l *scanner) openOperator() {
	l.top().open++
	l.depth++
}

func (l *scanner) closeOperators() {
	l.depth -= l.top().open
	l.top().open = 0
}

// endStatement supplies a semicolon that the text may leave out.
func (l *scanner) endStatement() {
	l.tokens = append(l.tokens, parsing.Token{Kind: tokenSupplied, Text: ";", Offset: l.at})
	l.startStatement()
}

func (l *scanner) startStatement() {
	l.stack, l.depth, l.operand = append(l.stack[:0], frame{mode: inStatement}), 0, false
	l.runs, l.assuming = false, false
}

// scanToken reads the next token. It returns false at the end of the text.
func (l *scanner) scanToken() (bool, error) {
	m := l.top().mode
	blank := skipBlank(l.rest(), m != inData && m != inModality)
	l.at += blank
	rest := l.rest()
	word := wordAt(rest, m == inData)
	switch {
	case rest == "":
		if l.statements && m != inStatement {
			l.endStatement()
		}
		return false, nil
	case strings.HasPrefix(rest, "/*"):
		return false, l.errorf(l.at, "the comment has no closing */")
	case word != "":
		l.scanWord(word)
	case rest[0] >= '0' && rest[0] <= '9':
		l.emit(tokenInt, rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))], true)
	case rest[0] == '"' || rest[0] == '\'' && m == inData:
		raw, err := l.stringLiteral()
		if err != nil {
			return false, err
		}
		l.emit(tokenString, raw, m == inData)
	case rest[0] == '@':
		if err := l.scanObserved(); err != nil {
			return false, err
		}
	case l.endsAssumption():
		l.top().mode = inFormula
		l.emit(tokenSeparator, ",", false)
	default:
		if !l.scanPunctuation(blank == 0) {
			return false, l.strayCharacter()
		}
	}
	if l.depth > parsing.MaxNesting {
		return false, parsing.TooDeep(l.pos(l.previous().Offset))
	}
	return true, nil
}

func (l *scanner) scanWord(word string) {
	upper := isUpper(word)
	switch m := l.top().mode; {
	case m == inData:
		l.dataWord(word)
	case m == inStatement:
		l.statementWord(word, upper)
	case m == inProcess && l.operand && l.statements && len(l.stack) == 1 && l.statement == "agent" && word != "else":
		l.endStatement()
	case upper:
		l.emit(tokenName, word, true)
	case word == "tau" || word == "t" && l.silentT:
		l.emit(tokenTau, word, false)
	case m == inProcess:
		l.processWord(word)
	case m == inFormula && slices.Contains(formulaKeywords, word):
		l.formulaKeyword(word)
	case m == inFormula:
		l.runsWord(word)
	default:
		l.emit(tokenWord, word, false)
	}
}

func (l *scanner) statementWord(word string, upper bool) {
	m, known := statementModes[word]
	switch {
	case known:
		l.statement, l.top().mode = word, m
		l.emit(tokenKeyword, word, false)
	case upper && equationFollows(l.rest()[len(word):]):
		l.statement, l.top().mode = "prop", inFormula
		l.emit(tokenEquation, word, false)
	case upper:
		l.statement, l.top().mode = "agent", inProcess
		l.emit(tokenName, word, true)
	default:
		l.emit(tokenWord, word, false)
	}
}

func (l *scanner) processWord(word string) {
	switch {
	case l.operand && (word == "else" || word == "by"):
		l.emit(tokenKeyword, word, false)
	case word == "with" && l.startsClaim() && !prefixFollows(l.rest()[len(word):]):
		l.push(inData, ":")
		l.emit(tokenKeyword, word, false)
	case l.operand || !slices.Contains([]string{"if", "sum", "par", "let", "nil"}, word) || prefixFollows(l.rest()[len(word):]):
		l.emit(tokenWord, word, false)
	default:
		switch word {
		case "if":
			l.openOperator()
			l.push(inData, "then")
		case "sum", "par", "let":
			l.push(inData, ".")
		}
		l.emit(tokenKeyword, word, word == "nil")
	}
}

// startsClaim reports whether the last token is the verb or the title of a claim.
func (l *scanner) startsClaim() bool {
	previous := l.previous()
	isVerb := previous.Kind == tokenKeyword && previous.Text == l.statement
	return (l.statement == "check" || l.statement == "refute") && (isVerb || previous.Kind == tokenString)
}

func (l *scanner) formulaKeyword(word string) {
	switch word {
	case "nu", "mu":
		l.openOperator()
	case "forall", "exists", "let":
		l.openOperator()
		l.push(inData, ".")
	}
	l.emit(tokenKeyword, word, false)
}

// scanPunctuation reads an operator or a bracket; touching says that no space comes before it.
func (l *scanner) scanPunctuation(touching bool) bool {
	top, rest := l.top(), l.rest()
	starts := func(text string) bool { return strings.HasPrefix(rest, text) }
	if top.mode == inData && !strings.ContainsRune("()[]{},;", rune(rest[0])) {
		if i := slices.IndexFunc(dataOperators, starts); i >= 0 {
			l.emit(tokenOperator, dataOperators[i], false)
			return true
		}
	}
	if top.mode == inData && starts(".") && l.dataDot(touching) {
		return true
	}
	if closer := top.closer; closer != "" && closer != "then" && starts(closer) {
		kind := tokenPunct
		if top.mode == inModality && closer != ")" {
			kind = tokenCloser
		}
		opened := top.opened
		l.pop()
		l.emit(kind, closer, closer != "." && closer != ":")
		l.dropIndexedHead(opened)
		return true
	}
	if !strings.ContainsRune(punctuation, rune(rest[0])) {
		return false
	}
	text := rest[:1]
	if i := slices.IndexFunc(longPunctuation[top.mode], starts); i >= 0 {
		text = longPunctuation[top.mode][i]
	}
	if text == ";" && top.mode == inStatement && l.statements {
		l.at++
		return true
	}
	kind := tokenPunct
	if l.takesArguments(text[:1]) && touching {
		kind, text = tokenAttached, text[:1]
	}
	isCall := kind == tokenAttached && top.mode == inProcess && l.previous().Kind == tokenName
	l.enter(text, kind == tokenAttached)
	if isCall {
		l.top().call = true
	}
	l.emit(kind, text, false)
	return true
}

// takesArguments reports whether this bracket can hold indices or arguments of what comes before it.
func (l *scanner) takesArguments(bracket string) bool {
	m, previous := l.top().mode, l.previous()
	switch {
	case m == inData || bracket != "(" && bracket != "[":
		return false
	case previous.Kind == tokenWord:
		return true
	case previous.Kind == tokenName:
		return m == inFormula || m == inProcess && bracket == "("
	}
	return bracket == "(" && previous.Kind == tokenPunct && previous.Text == "]"
}

// enter changes the mode for punctuation that opens something.
func (l *scanner) enter(text string, attached bool) {
	top := l.top()
	switch closer, opens := closers[text]; {
	case text == ";" && l.statements:
		l.startStatement()
	case text == "|=":
		top.mode = inFormula
	case text == ":" && l.statement == "chan":
		top.mode = inData
	case top.mode == inProcess && (text == "+" || text == "|"), text == "," && len(top.heads) == 0:
		l.closeOperators()
	case !opens || text == "<" && top.mode != inFormula:
	case top.mode == inData, l.previous().Text == "val" && top.mode == inFormula,
		attached && (top.mode != inFormula || text == "["):
		l.push(inData, closer)
	case text == "(":
		l.push(top.mode, closer)
	case text == "{" || top.mode != inFormula:
		l.push(inActions, closer)
	default:
		l.push(inModality, closer)
	}
}
