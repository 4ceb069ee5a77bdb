package syntax

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/participle/v2/lexer"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/testkit/random"
	"ccscheck/models"
)

var symbols = map[string]lexer.TokenType{
	"EOF": lexer.EOF, "Keyword": tokenKeyword, "Name": tokenName, "Word": tokenWord, "Ident": tokenIdent, "Int": tokenInt,
	"String": tokenString, "Punct": tokenPunct, "Operator": tokenOperator, "Attached": tokenAttached, "Closer": tokenCloser,
	"Tau": tokenTau, "Equation": tokenEquation,
}

var tagged = &parsing.Grammar[File]{Symbols: symbols}

const rarities = `import "a.ccs"; enum E = {}; fun f() = bag{x for x in [1, -2][0] if not true}; chan a, b: 1..2, {"s", 't'};
	set S = {tau, "t", 'a[_](1), T}; prop Q[i](A) = nu X[n = 0, m = 1] . <<>>[[a+ | (b.c)*]]X[n, m] => exists i in {} . val(i) or Q({a}, ff);
	X max= <-a, b>tt and not [-]X; agent P(x) = sum i in 1..2, j in [] . a(y: 1..2, z).nil[tau/a, b[1]/c] \ S / {a} | if x then 0;
	refute "t": P(if 1 then 2 else 3) <= 0 by trace; check 0 ~~ tau.0;`

// The twin is the parser that participle builds from the tags. Each statement is read as it is, and then with a token changed.
func TestParserAgreesWithTheGrammar(t *testing.T) {
	texts := []string{rarities, rarities, rarities, rarities}
	for _, example := range models.All() {
		if strings.HasSuffix(example.File, ".ccs") {
			texts = append(texts, example.Text)
		}
	}
	dice, refused := random.New(1), 0
	for _, text := range texts {
		for r := newReader(t.Context(), &diag.Source{Text: text}, inStatement, Options{}); r.at < len(text); {
			if err := r.scan(); err != nil {
				t.Fatal(err)
			}
			for change := 0; change < 12 && len(r.tokens) > 0; change++ {
				tokens, at := slices.Clone(r.tokens), dice.IntN(len(r.tokens))
				if other := tokens[dice.IntN(len(tokens))]; change%2 == 1 && other.Type != tokenEquation && tokens[0].Type != tokenEquation {
					tokens[at].Type, tokens[at].Value = other.Type, other.Value
				} else if change > 0 && tokens[0].Type != tokenEquation {
					tokens = slices.Delete(tokens, at, at+1)
				}
				want, wantErr := parsing.Parse[File](t.Context(), tagged, tokens, len(text))
				got, gotErr := descend(tokens, len(text), r.poll, (*parser).file)
				if mismatch, ok := errors.AsType[*parsing.Mismatch](wantErr); ok {
					refused++
					if own, ok := errors.AsType[*parsing.Mismatch](gotErr); !ok || own.Token != mismatch.Token {
						t.Fatalf("%v: got %v, want %v", tokens, gotErr, wantErr)
					}
				} else if (gotErr == nil) != (wantErr == nil) || gotErr == nil && !reflect.DeepEqual(got, want) {
					t.Fatalf("%v: the trees differ (%v, %v)", tokens, gotErr, wantErr)
				}
			}
		}
	}
	if refused == 0 {
		t.Error("no change was refused")
	}
}
