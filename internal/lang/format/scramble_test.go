package format

// The twin of the formatter's own comparison of tokens is a comparison of the trees that the parser builds.

import (
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/syntax"
	"ccscheck/internal/testkit/random"
	"ccscheck/models"
)

// eachStatement visits the statements of the built-in models, of the language's test cases and of the style's.
func eachStatement(t *testing.T, visit func(tokens []token, opts syntax.Options)) {
	t.Helper()
	var texts []string
	for _, example := range models.All() {
		if strings.HasSuffix(example.File, ".ccs") {
			texts = append(texts, example.Text)
		}
	}
	for _, name := range []string{"data", "language", "formulas"} {
		text, err := os.ReadFile("../../../ccs/testdata/cases/" + name + ".ccs")
		check(t, err)
		texts = append(texts, string(text))
	}
	for _, file := range styleCases(t) {
		texts = append(texts, string(file.Data))
	}
	for _, text := range texts {
		opts := ownOptions(t, text)
		tokens, err := read(t.Context(), &diag.Source{Text: text}, opts)
		check(t, err)
		start := 0
		for i, last := range tokens {
			if last.Plays == syntax.PartEnd {
				visit(tokens[start:i+1], opts)
				start = i + 1
			}
		}
	}
}

func spell(tokens []token, gap func(token) string) string {
	var text strings.Builder
	for _, t := range tokens {
		text.WriteString(gap(t) + t.Text)
	}
	return text.String()
}

func asWritten(t token) string {
	switch {
	case t.before.broken():
		return "\n"
	case t.touches:
		return ""
	}
	return " "
}

// A meaning is a syntax tree without its positions, and the texts that titles are made of.
type meaning struct {
	tree   *syntax.File
	titles []string
}

// meaningOf has a nil tree if the text does not parse.
func meaningOf(t *testing.T, text string, opts syntax.Options) meaning {
	t.Helper()
	file, unit, err := syntax.ParseFile(t.Context(), &diag.Source{Text: text}, opts)
	if err != nil {
		return meaning{}
	}
	m := meaning{tree: file}
	for _, s := range file.Statements {
		if c := s.Claim; c != nil && c.Title == nil {
			m.titles = append(m.titles, unit.Text(c.Left.Pos.Offset, c.EndPos.Offset, nil))
			for _, setting := range c.Untitled {
				if !setting.Each {
					m.titles = append(m.titles, unit.Text(setting.Value.Pos.Offset, setting.EndPos.Offset, nil))
				}
			}
		}
	}
	clearPositions(reflect.ValueOf(file))
	return m
}

func clearPositions(node reflect.Value) {
	switch kind := node.Kind(); {
	case node.Type() == reflect.TypeFor[syntax.Position]():
		node.SetZero()
	case kind == reflect.Pointer && !node.IsNil():
		clearPositions(node.Elem())
	case kind == reflect.Slice:
		for i := range node.Len() {
			clearPositions(node.Index(i))
		}
	case kind == reflect.Struct:
		for i := range node.NumField() {
			clearPositions(node.Field(i))
		}
	}
}

// noise gives a gap of any kind. Its comments are numbered.
func noise(dice *rand.Rand, count *int) string {
	var gap strings.Builder
	for range dice.IntN(4) {
		*count++
		form := random.Pick(dice, " ", "\t", "\u00a0", "\n", "\n", "\n\n\n  ", " // №%d; */ \n", " /* №%d */", " /* №%d\n // */ ", " * №%d\n")
		gap.WriteString(strings.Replace(form, "%d", fmt.Sprint(*count), 1))
	}
	return gap.String()
}

var numbered = regexp.MustCompile(`№\d+`)

func TestScrambledTextsKeepTheirMeaningAndComments(t *testing.T) {
	dice, parsed := random.New(1), 0
	eachStatement(t, func(tokens []token, opts syntax.Options) {
		for _, changes := range []int{1, 2, 3, 6} {
			comments := 0
			text := spell(tokens, func(t token) string {
				if dice.IntN(len(tokens)) < changes {
					return noise(dice, &comments)
				}
				return asWritten(t)
			})
			text = strings.TrimSuffix(text, random.Pick(dice, ";", "")) + noise(dice, &comments) + random.Pick(dice, "", " Next = 0")
			want := meaningOf(t, text, opts)
			if want.tree == nil {
				continue
			}
			parsed++
			result := formatted(t, text, opts)
			switch {
			case !reflect.DeepEqual(meaningOf(t, result, opts), want):
				t.Fatalf("the meaning of\n%s\nis not that of\n%s", text, result)
			case !slices.Equal(numbered.FindAllString(text, -1), numbered.FindAllString(result, -1)):
				t.Fatalf("the comments of\n%s\nare not those of\n%s", text, result)
			case formatted(t, result, opts) != result:
				t.Fatalf("a second pass changes\n%s\nto\n%s", result, formatted(t, result, opts))
			}
		}
	})
	if parsed < 2000 {
		t.Errorf("only %d texts parsed", parsed)
	}
}

func TestSpacesAndIndentationDoNotMatter(t *testing.T) {
	dice, compared := random.New(2), 0
	eachStatement(t, func(tokens []token, opts syntax.Options) {
		plain := spell(tokens, asWritten)
		text := spell(tokens, func(t token) string {
			switch {
			case t.before.broken():
				return random.Pick(dice, "\n", " \n\t", "\n       ")
			case t.touches && dice.IntN(len(tokens)) > 1:
				return ""
			}
			return random.Pick(dice, " ", "\t", "   ")
		})
		if !reflect.DeepEqual(meaningOf(t, text, opts), meaningOf(t, plain, opts)) || hasDoubtfulDot(tokens) {
			return
		}
		compared++
		if got, want := formatted(t, text, opts), formatted(t, plain, opts); got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	})
	if compared < 500 {
		t.Errorf("only %d texts were compared", compared)
	}
}

func hasDoubtfulDot(tokens []token) bool {
	keepDoubtfulDots(tokens)
	return slices.ContainsFunc(tokens, func(t token) bool { return t.kept })
}
