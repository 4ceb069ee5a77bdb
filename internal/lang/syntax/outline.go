package syntax

// How `sum m in s.msgs . P` reads depends on whether msgs is a field, which a later statement or another file
// may declare. So a model is first skimmed for its fields, agents and imports. Skimming may misread such a dot, and then
// the rest of its statement. So it passes over errors, and takes `enum Name` and `import "` to start a statement anywhere.

import (
	"context"
	"errors"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
)

// An Outline is what must be known of each file of a model before any can be parsed.
type Outline struct {
	Fields  []string
	Imports []string
	// Observed lists the agents that @ names.
	Observed []string
	// Params holds the parameters of each agent.
	Params map[string][]string
}

var errMisread = errors.New("no token starts here")

// Skim gives the outline of a file, which may lack its Params unless those are wanted. Its error is a bound that was reached.
func Skim(ctx context.Context, source *diag.Source, wantsParams bool) (Outline, error) {
	if !wantsParams && !strings.Contains(source.Text, "enum") && !strings.Contains(source.Text, "import") && !strings.Contains(source.Text, "@") {
		return Outline{}, nil
	}
	return newReader(ctx, source, inStatement, Options{}).skim()
}

// SkimFormula is like [Skim] for a source that is one formula.
func SkimFormula(ctx context.Context, source *diag.Source) (Outline, error) {
	if !strings.Contains(source.Text, "@") {
		return Outline{}, nil
	}
	return newReader(ctx, source, inFormula, Options{}).skim()
}

func (r *reader) skim() (Outline, error) {
	outline := Outline{Params: map[string][]string{}}
	// After a misread dot, a product would hide the rest of its line as a comment.
	r.isField = func(name string) bool { return strings.HasPrefix(afterBlank(r.rest()[len(".")+len(name):]), "*") }
	r.skimming = true
	// A file with more tokens will be refused.
	for tokens := 0; tokens <= 2*parsing.MaxTokens; {
		if r.top().mode == inStatement {
			r.tokens = r.tokens[:0]
		}
		before := len(r.tokens)
		more, fault := r.scanToken()
		switch {
		case fault != nil && r.rest() != "" && !strings.HasPrefix(r.rest(), "/*"):
			tokens++
			r.skipFault()
		case !more:
			return outline, nil
		case len(r.tokens) > before:
			tokens++
			r.skimAgent(&outline, r.tokens[before:])
			r.skimToken(&outline)
		}
		if err := r.poll.Spend(16); err != nil {
			return outline, err
		}
	}
	return outline, nil
}

// skipFault goes past a stray character, or the line of a faulty string.
func (r *reader) skipFault() {
	skipped := 1
	if rest := r.rest(); rest[0] == '"' || rest[0] == '\'' {
		skipped = len(rest) - len(strings.TrimLeftFunc(rest, func(c rune) bool { return c != '\n' && c != '\r' }))
	}
	r.at += skipped
	r.startStatement()
}

// skimAgent notes an agent that the latest tokens observe or define.
func (r *reader) skimAgent(outline *Outline, latest []parsing.Token) {
	name := latest[0].Text
	switch {
	case name == "@":
		outline.Observed = append(outline.Observed, latest[1].Text)
	case isUpper(name) && r.statement != "prop":
		if params := paramsAt(r.rest()); params != nil {
			outline.Params[name] = append(outline.Params[name], params...)
		}
	}
}

// paramsAt gives the names if text starts like `(x, y) =`, or else nil.
func paramsAt(text string) (names []string) {
	text, more := strings.CutPrefix(afterBlank(text), "(")
	for more {
		text = afterBlank(text)
		name := wordAt(text, true)
		if name == "" {
			return nil
		}
		names = append(names, name)
		text, more = strings.CutPrefix(afterBlank(text[len(name):]), ",")
	}
	if rest, closed := strings.CutPrefix(text, ")"); !closed || !startsWithEquals(afterBlank(rest)) {
		return nil
	}
	return names
}

// skimToken adds the last token to the outline, if it belongs there.
func (r *reader) skimToken(outline *Outline) {
	if len(r.tokens) < 2 {
		return
	}
	first, second := r.tokens[len(r.tokens)-2], r.previous()
	const inConstructor = 3 // frames: the statement, the braces and the parentheses
	switch {
	case first.Text == "import" && second.Kind == tokenString:
		outline.Imports = append(outline.Imports, (&Quoted{Raw: second.Text}).Text())
	case first.Text == "enum" && first.Kind != tokenKeyword && r.enumFollows(first):
		r.at = first.Offset
		r.startStatement()
	case r.statement == "enum" && len(r.stack) == inConstructor && !r.inHead() && second.Kind == tokenIdent && (first.Text == "(" || first.Text == ","):
		outline.Fields = append(outline.Fields, second.Text)
	}
}

// enumFollows reports whether a word is followed by a name, = and a brace.
func (r *reader) enumFollows(word parsing.Token) bool {
	text := afterBlank(r.source.Text[word.End():])
	name := wordAt(text, true)
	text, defines := strings.CutPrefix(afterBlank(text[len(name):]), "=")
	return name != "" && defines && strings.HasPrefix(afterBlank(text), "{")
}
