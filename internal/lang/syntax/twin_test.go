package syntax

import (
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/testkit/random"
	"ccscheck/models"
)

// kinds names the kinds of token in the tags.
var kinds = map[string]parsing.TokenKind{
	"Keyword": tokenKeyword, "Name": tokenName, "Word": tokenWord, "Ident": tokenIdent, "Int": tokenInt,
	"String": tokenString, "Operator": tokenOperator, "Attached": tokenAttached, "Closer": tokenCloser,
	"Tau": tokenTau, "Equation": tokenEquation, "Sign": tokenPunct, "Dot": tokenDot, "Parameter": tokenParameter,
	"Agent": tokenAgent, "Separator": tokenSeparator,
}

// A feed gives participle our tokens.
type feed struct {
	tokens []parsing.Token
	end    int
}

func (*feed) Symbols() map[string]lexer.TokenType {
	symbols := map[string]lexer.TokenType{"EOF": lexer.EOF}
	for name, kind := range kinds {
		symbols[name] = lexer.TokenType(kind)
	}
	return symbols
}

func (f *feed) Lex(string, io.Reader) (lexer.Lexer, error) { return f, nil }

func (f *feed) Next() (lexer.Token, error) {
	if len(f.tokens) == 0 {
		return lexer.EOFToken(lexer.Position{Offset: f.end}), nil
	}
	next := f.tokens[0]
	f.tokens = f.tokens[1:]
	return lexer.Token{Type: lexer.TokenType(next.Kind), Value: next.Text, Pos: lexer.Position{Offset: next.Offset}}, nil
}

const rarities = `import "a.ccs"; enum E = {}; fun f() = bag{x for x in [1, -2][0] if not true}; chan a, b: 1..2, {"s", 't'};
	set S = {tau, "t", 'a[_](1), T}; prop Q[i](A) = nu X[n = 0, m = 1] . <<>>[[a+ | (b.c)*]]X[n, m] => exists i in {} . val(i) or Q({a}, ff);
	X max= <-a, b>tt and not [-]X; agent P(x) = sum i in 1..2, j in [] . a(y: 1..2, z).nil[tau/a, b[1]/c] \ S / {a} | if x then 0;
	refute "t": P(if 1 then 2 else 3) <= 0 by trace; check 0 ~~ tau.0;
	const A = 1, B = m.f[0].g with (f = 1, g = 2); enum M = {k(f: 1..2, g), n}; const C = map{} + map{1: 2, 3: 4} + map{k: v for [k, v] in S if t};
	const D = forall k(x, _) in S, [] in T . let y = 1, [z] = w . exists [=a + 1, -1] in U . x is k(true, "s") and y is =-z * 2 => x is 7;
	P(x) = let a = 1, k(b, c) = x . c(k(d, =e): D, [f], 7).sum =x in S . P(x = 1, y = 2); prop R = let x = 1, [y] = z . <c(k(_))>tt;
	check "t" with A = 1, B in 1..2: 0 |= tt; refute with A in {1}: 0 ~ 0;
	prop S = @A and not @B'(1, _) => val(forall a in @A, b in @A-@B . @C(k(_)) or @A!=@B);
	check 0 |= ltl forall i in S . not always @A(i) until next {a, L} until tt and Q[1] or val(x) => ff leads to eventually (@B) leads to {} fairly;
	check 0 |= ltl let x = 1 . tt assuming strongly fair {a[i]} for i in 1..2, fair in S, fair processes, strongly fair L, fair {b} for j in T;`

// The twin is the parser that participle builds from the tags. Each statement is read as it is, and then with a token changed.
func TestParserAgreesWithTheGrammar(t *testing.T) {
	texts := []string{rarities, rarities, rarities, rarities}
	for _, example := range models.All() {
		if strings.HasSuffix(example.File, ".ccs") {
			texts = append(texts, example.Text)
		}
	}
	input := &feed{}
	twin := participle.MustBuild[File](participle.Lexer(input), participle.UseLookahead(0))
	dice, refused := random.New(1), 0
	for _, text := range texts {
		r := newReader(t.Context(), &diag.Source{Text: text}, inStatement, Options{})
		for r.at < len(text) {
			if err := r.scan(); err != nil {
				t.Fatal(err)
			}
			for change := 0; change < 12 && len(r.tokens) > 0; change++ {
				tokens := slices.Clone(r.tokens)
				at, other := dice.IntN(len(tokens)), tokens[dice.IntN(len(tokens))]
				switch {
				case change == 0 || tokens[0].Kind == tokenEquation:
				case change%2 == 1:
					tokens[at].Kind, tokens[at].Text = other.Kind, other.Text
				default:
					tokens = slices.Delete(tokens, at, at+1)
				}
				*input = feed{tokens, len(text)}
				want, err := twin.ParseString("", "")
				got, stoppedAt := descend(r, tokens)
				clearPositions(reflect.ValueOf(got))
				if unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
					refused++
					if stoppedAt != unexpected.Unexpected.Pos.Offset {
						t.Fatalf("%v: stopped at %d, want %v", tokens, stoppedAt, err)
					}
				} else if (stoppedAt < 0) != (err == nil) || err == nil && !reflect.DeepEqual(got, want) {
					t.Fatalf("%v: the trees differ (stopped at %d, %v)", tokens, stoppedAt, err)
				}
			}
		}
	}
	if refused == 0 {
		t.Error("no change was refused")
	}
}

// descend gives the tree of some tokens, and the offset of the one that was refused or -1.
func descend(r *reader, tokens []parsing.Token) (*File, int) {
	stoppedAt := -1
	p := parser{parsing.Listed(r.poll, r.source, tokens)}
	p.Explain = func(found parsing.Token, wanted string) error {
		stoppedAt = found.Offset
		return errors.New(wanted)
	}
	tree := p.file()
	p.ExpectEnd("a statement")
	return tree, stoppedAt
}

// clearPositions removes from a tree what participle does not fill in.
func clearPositions(node reflect.Value) {
	switch {
	case node.Type() == reflect.TypeFor[Position]():
		node.SetZero()
	case node.Kind() == reflect.Pointer && !node.IsNil():
		clearPositions(node.Elem())
	case node.Kind() == reflect.Slice:
		for _, item := range node.Seq2() {
			clearPositions(item)
		}
	case node.Kind() == reflect.Struct:
		for i := range node.NumField() {
			clearPositions(node.Field(i))
		}
	}
}
