package editor

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"ccscheck/ccs"
	"ccscheck/internal/base/survey"
	"ccscheck/internal/lang/value"
)

var library = fstest.MapFS{
	"lib.ccs":    {Data: []byte("// A cell.\nCell(v) = get.Cell(v);\nconst Size = 2;\ncheck Cell(Size) |= tt;\n")},
	"outer.ccs":  {Data: []byte(`import "faulty.ccs";`)},
	"faulty.ccs": {Data: []byte("Good = a.Good;\nBad = a.;\n")},
	"old.cwb":    {Data: []byte("agent Old = a.Old;\n")},
}

// analyse reads a text, and gives the offset of its $, which it leaves out. A text that starts with svl: is a program of threads.
func analyse(t *testing.T, text string) (*Analysis, int) {
	t.Helper()
	name := "main.ccs"
	text, threads := strings.CutPrefix(text, "svl:")
	if threads {
		name = "main.svl"
	}
	a, err := Analyse(t.Context(), name, strings.Replace(text, "$", "", 1), Options{Files: library})
	if err != nil {
		t.Fatal(err)
	}
	return a, strings.Index(text, "$")
}

// show gives a location as its line and its text.
func show(a *Analysis, l Location) string {
	text := a.Text(l.File)
	where := fmt.Sprintf("%d:%s", 1+lineBreaks(text[:l.Start]), text[l.Start:l.End])
	if l.File != a.name {
		return l.File + ":" + where
	}
	return where
}

func TestProblems(t *testing.T) {
	for text, want := range map[string]string{
		"P = a.P;":                                                                         "",
		"P = a.;\nQ = b.P +;\nR = c.Q + Pp;":                                               "1:; 2:; 3:Pp",
		"P = a.\nQ = b.P;\nR = Q + S;":                                                     "2:= 3:S",
		"P = (a.0\nQ = b.P;\ncheck Q |= <a>;":                                              "2:Q 3:;",
		"const A = 1\nP = 'a(A).0;\nQ = 'b(B).P;":                                          "2:P 3:B",
		"const A = 1 +,\nB = 2;\nP = 'a(A, B, C).0;":                                       "1:, 3:C",
		"enum E = {a b, c(f)};\nfun g(x) = [c(1).f, b, d];":                                "1:b 2:d",
		"P(x y) = a.0;\nQ = P(1, 2) + R;":                                                  "1:y 2:R",
		"fun f(x; y) = x;\nconst A = f(1, 2), B = g(1);":                                   "1:; 2:g",
		"P = a.0 § b.0;\nQ = P § P;\nR = S;":                                               "1:§ 2:§ 3:S",
		"check \"open: P |= tt;\nP = Q;":                                                   "1:\" 2:Q",
		"P = 'a(1.0\n* so; it goes\nQ = P;":                                                "1:.",
		"P = Q;\n/* Q = 0;":                                                                "2:/",
		"P = a.0 +;\ncosnt N = 1;\nQ = 'a(N).0;":                                           "1:; 2:cosnt",
		"P = a.":                                                                           "1:.",
		"\ufeffP = Q;\r\nR = 'é(ü).0;\r\n":                                                 "1:Q 2:ü",
		"const A = 1 / 0;":                                                                 "1:/",
		"const N = 1;\ncheck with M = 2: P |= tt;\nP = Q;":                                 "2:M 3:Q",
		"import \"outer.ccs\";\nP = Good + Bad + Ugly;":                                    "1:import \"outer.ccs\"; 2:Ugly",
		"import \"none.ccs\";\nP = Lost;\nQ = P(1);":                                       "1:\"none.ccs\" 3:P",
		"enum C = {red};\nP = a(red).0;\nQ = ;":                                            "2:red? 3:;",
		"check (a.0) \\ {a} |= tt;":                                                        "1:a?",
		"svl:var x: 0..1;\nthread P { x := 1 }":                                            "",
		"svl:var x: 0..1;\nthread P {\n x = 1;\n x := ;\n y := x + 1\n}":                   "3:= 4:; 5:y",
		"svl:var x 0..1;\nthread P { x := 1; z := x }":                                     "1:0 2:z",
		"svl:const N = ;\nvar b[1..N]: bool;\nthread P(i in 1..N) owns b[i] { b[i] := c }": "1:; 3:c",
		"svl:thread P {\n while 1 do { sig(cs)\n}\nthread Q { sig(cs); w := 1 }\ncheck exclusive cs": "4:thread 4:w",
		"svl:thread P { sig(cs); skip skip }\ncheck never cs;\ncheck never sc":                       "1:skip 3:sc",
		"svl:thread P {\n var j: 0..1;\n j := 1;\n k := 1\n}":                                        "2:var 4:k",
		"svl:macro M { u := 1 }\nthread P { M; M; while v do w := 1 }":                               "1:u 2:v 2:w",
		"svl:thread P { sig(a) }\ncheck |= <<a>>Nope;":                                               "2:Nope",
	} {
		a, _ := analyse(t, text)
		var got []string
		for _, p := range a.Problems() {
			got = append(got, show(a, Location{a.name, p.Range}))
			if p.Warning {
				got[len(got)-1] += "?"
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q:\n got %s\nwant %s\n%v", text, strings.Join(got, " "), want, a.Problems())
		}
	}
}

func TestFaultInImportPointsThere(t *testing.T) {
	a, _ := analyse(t, `import "outer.ccs";`)
	p := a.Problems()[0]
	if !strings.HasPrefix(p.Message, "faulty.ccs:2:9: found") || show(a, p.Related[0].Location) != "faulty.ccs:2:;" {
		t.Errorf("got %+v", p)
	}
}

func TestDefinition(t *testing.T) {
	for text, want := range map[string]string{
		"import \"lib.ccs\";\nP = $Cell(1);":                          "lib.ccs:2:Cell",
		"import \"lib.ccs\";\nP = Cell($v = 1);":                      "lib.ccs:2:v",
		"import \"l$ib.ccs\";":                                        "lib.ccs:1:",
		"import \"old.cwb\";\nP = Old$;":                              "old.cwb:1:Old",
		"P(x) =\n a(x).\n 'b($x).0;":                                  "2:x",
		"P(x) =\n a(y).'b($x +":                                       "1:x",
		"Q = 0;\nP = a.. + $Q;":                                       "1:Q",
		"enum A = {a(f)};\nenum B = {b(f)};\nfun g(x) = x.$f;":        "1:f 2:f",
		"P(n) = a.0;\ncheck P(1) |= val(forall c in @P . c.$n > 0);":  "1:n",
		"P = a.0;\nQ = '$a.0;":                                        "1:a",
		"check 0 |= $Always(tt);":                                     "",
		"svl:macro M { $j := 1 }\nthread P { local j = 0; M }":        "2:j",
		"svl:var j: bool;\nmacro M(j) {\n $j := 1 }":                  "2:j",
		"svl:thread P { sig(cs) }\ncheck |= <<$cs[P]>>tt;":            "1:cs",
		"svl:var x: bool;\nthread P { if if; skip }\ncheck always $x": "1:x",
	} {
		a, at := analyse(t, text)
		var got []string
		for _, l := range a.Definition(at) {
			got = append(got, show(a, l))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestRename(t *testing.T) {
	for _, c := range []struct{ text, name, want string }{
		{"P($x) = a(x).'b(x).0 + 'c(x).P(x = x);", "y", "P(y) = a(x).'b(x).0 + 'c(y).P(y = y);"},
		{"chan $a: 1..2; P = (a(x).0 | 'a(1).0)[b/a] \\ {a}; prop Q = <a>tt;", "c", "chan c: 1..2; P = (c(x).0 | 'c(1).0)[b/c] \\ {c}; prop Q = <c>tt;"},
		{"enum E = {m($f)}; fun g(f) = f.f + (f with (f = 1)).f;", "h", "enum E = {m(h)}; fun g(f) = f.h + (f with (h = 1)).h;"},
		{"P($n) = a.0; check P(1) |= val(forall c in @P . c.n > 0);", "k", "P(k) = a.0; check P(1) |= val(forall c in @P . c.k > 0);"},
		{"const $N = 1; check with N in 1..2, k in 1..N: 'a(k).0 |= tt;", "M", "const M = 1; check with M in 1..2, k in 1..M: 'a(k).0 |= tt;"},
		{"$X max= <a>X and (nu X . X);", "Y", "Y max= <a>Y and (nu X . X);"},
		{"$P = a.P;\nQ = b.;", "R", "R = a.R;\nQ = b.;"},
		{`import "lib.ccs"; const A = $Size;`, "N", `import "lib.ccs"; const A = N;`},
		{"svl:macro M { j := 1 } thread P { local $j; M } thread Q { local j; M }", "k", "macro M { k := 1 } thread P { local k; M } thread Q { local k; M }"},
		{"svl:macro M(s) { sig(s) } thread P { M($cs) } check never cs", "in_", "macro M(s) { sig(s) } thread P { M(in_) } check never in_"},

		{"$P = a.P;", "p", "cannot be the name"},
		{"$P = a.P;", "P Q", "cannot be the name"},
		{"$P = a.P;", "", "cannot be the name"},
		{"$P = a.P;", "Q/**/", "cannot be the name"},
		{"P = $a.P;", "tau", "cannot be the name"},
		{"P($x) = 0;", "then", "cannot be the name"},
		{"P($x) = 0;", "_", "cannot be the name"},
		{"$P = 0; Q = 0;", "Q", "stands for"},
		{"P = $a.b.0;", "b", "stands for"},
		{"P($x) = a(y).'b(x).0;", "y", "stands for"},
		{"const N = 1; P($x) = 'b(x, N).0;", "N", "stands for"},
		{"enum E = {red}; fun f(v) = v is [$x];", "red", "stands for"},
		{"fun $f(x) = size(x);", "size", "stands for"},
		{"P($x, y) = 0;", "y", "defined twice"},
		{"check 0 |= $Always(tt);", "A", "built in"},
		{`import "example:classic/abp"; Mine = $Credulous;`, "A", "built-in file"},
		{`import "old.cwb"; P = $Old;`, "A", "another tool"},
		{`check $a.0 |= <"a">tt;`, "b", "in quotes"},
		{`check $a.0 |= <"b">tt;`, "b", "in quotes"},
		{"$P = a.P;\nQ = b..P;", "R", "does not parse"},
		{"svl:var $x: bool; thread P { local j; x := j }", "j", "stands for"},
		{"svl:var $x: bool;", "while", "cannot be the name"},
		{"svl:thread P { sig($a) }", "overflow", "cannot become"},
	} {
		a, at := analyse(t, c.text)
		edits, err := a.Rename(t.Context(), at, c.name)
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && applied(a.texts, edits)[a.name] != c.want {
			t.Errorf("%q to %q: got %q, %v; want %q", c.text, c.name, applied(a.texts, edits)[a.name], err, c.want)
		}
	}
}

func TestRenameReachesTheClaimsOfAnImport(t *testing.T) {
	a, at := analyse(t, `import "lib.ccs"; P = $Cell(1);`)
	edits, err := a.Rename(t.Context(), at, "Box")
	if got := applied(a.texts, edits)["lib.ccs"]; err != nil || strings.Count(got, "Box") != 3 {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestHover(t *testing.T) {
	for text, want := range map[string]string{
		"import \"lib.ccs\";\nP = $Cell(1);":                                   "agent|Cell(v)|A cell.",
		"// Far.\n\n* One\n* two.\nfun $f(x, y) = x * y;":                      "function|fun f(x, y)|One\ntwo.",
		"const A = 1, // First.\n  $B = max(A, 2); // Second.":                 "constant|const B = max(A, 2)|Second.",
		"P = 0; // Of P.\r\n$Q = 0;":                                           "agent|Q|",
		"/* A\r\n * b. */\r\nprop $R[i](K) = tt;":                              "prop|prop R[i](K)|A\nb.",
		"enum M = {\n  // Asks.\n  ask(to: 1..2),\n  no};\nconst A = $ask(1);": "constructor|ask(to: 1..2)|Asks.",
		"P = sum i in 1..3 . 'a($i).0;":                                        "variable|i in 1..3|",
		"chan a, b: 1..2;\nP = '$b(1).0;":                                      "channel|chan a, b: 1..2|",
		"const A = $abs(1);":                                                   "function|abs(n)|The absolute value.",
		"svl:// Swaps.\nmacro $S(a, b) { a := b }":                             "macro|macro S(a, b)|Swaps.",
		"svl:var x: 0..3 = 1; // Turn.\nthread P { $x := 2 }":                  "shared variable|var x: 0..3 = 1|Turn.",
	} {
		a, at := analyse(t, text)
		if h, _ := a.Hover(at); fmt.Sprintf("%s|%s|%s", h.Kind, h.Head, h.Comment) != want {
			t.Errorf("%q: got %+v, want %q", text, h, want)
		}
	}
}

func TestEveryBuiltinIsDescribed(t *testing.T) {
	prelude, err := os.ReadFile("../../lang/program/prelude.ccs")
	if err != nil {
		t.Fatal(err)
	}
	want := slices.Collect(maps.Keys(value.Builtins))
	for _, match := range regexp.MustCompile(`prop (\w+)`).FindAllStringSubmatch(string(prelude), -1) {
		want = append(want, match[1])
	}
	slices.Sort(want)
	if got := slices.Sorted(maps.Keys(builtinsOf("a.ccs"))); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCompletion(t *testing.T) {
	const model = "const N = 1; enum E = {m(f)}; set L = {a}; prop Q = tt; R(r) = b.0;\n"
	const threads = "svl:const N = 1; var x: bool; macro M { sig(cs) }\n"
	for text, want := range map[string]string{
		model + "P(x) = c(y).0 + d(z).'e($":                             "x z N m size if -y -r -R -a -f",
		model + "P(x) = 'e([$ for w in 1..2]).0;":                       "x w",
		model + "P(x) = if x is m(v) then 'e(v$":                        "v x",
		model + "P(x) = c.$\nS = 0;":                                    "P R S a b c sum -x -N -Q",
		model + "P = '$":                                                "a b -R -tau",
		model + "P = 0 \\ $":                                            "L -a",
		model + "fun g(v) = v.$":                                        "f -v -N",
		model + "prop S(K) = nu Y . (mu Z . Z) and $":                   "K Y Q Always tt -Z -R -always",
		model + "prop S(K) = <$":                                        "K L a tau -Q",
		model + "check R(1) |= @$":                                      "R -Q",
		model + "check R(1) |= ltl $":                                   "always Q",
		model + "check R(1) |= val(forall c in @R . c.$":                "r f",
		model + "check with k in 1..2: R($":                             "k N",
		model + "ch$":                                                   "check chan -R",
		model + "// $":                                                  "-check",
		threads + "thread P(i in 1..2) { { local a } local j; x := $ }": "i j x N min -a -while",
		threads + "thread P { local j;\n if j == $\n}":                  "j x",
		threads + "thread P { local j; $":                               "j x M while -N",
		threads + "macro U(p) { x := $ }":                               "p x",
		threads + "thread P { M }\ncheck never $":                       "cs -x",
		threads + "th$":                                                 "thread -x",
	} {
		a, at := analyse(t, text)
		_, completions, err := a.Complete(t.Context(), at)
		if err != nil {
			t.Fatal(err)
		}
		for word := range strings.FieldsSeq(want) {
			word, absent := strings.CutPrefix(word, "-")
			if slices.ContainsFunc(completions, func(c Completion) bool { return c.Text == word }) == absent {
				t.Errorf("%q: is %s offered? got %v", text, word, absent)
			}
		}
	}
}

func showItems(items []Item) string {
	var parts []string
	for _, item := range items {
		part := item.Name
		if item.Children != nil {
			part += "(" + showItems(item.Children) + ")"
		}
		if item.Claims != nil {
			part += fmt.Sprint(item.Claims)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

func TestOutline(t *testing.T) {
	for text, want := range map[string]string{
		"const A = 1, B = 2; enum E = {x, m(f, g)}; P = a.P;\ncheck \"t\" with A in 1..2: P ~ P; refute P |= ff;": "A, B, E(x, m(f, g)), P, t[0 1], refute P |= ff[2]",
		"P = a.;\nQ = b.P;\ncheck Q |= tt;": "P, Q, check Q |= tt",
		"svl:const N = 1; var x: 0..2; program x := N\ncheck reduces\ncheck \"f\" with N in 1..2: finally x > 0": "N, x, reduces[0], f[1 2]",
	} {
		a, _ := analyse(t, text)
		if got := showItems(a.Outline()); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestTokens(t *testing.T) {
	a, _ := analyse(t, "* Note.\nP(n) = in(x).'out(abs(n * 2)).Q + tau.")
	var got []string
	for _, token := range a.Tokens() {
		got = append(got, fmt.Sprintf("%s/%s", a.Text(a.name)[token.Start:token.End], token.Kind))
	}
	want := "* Note./comment P/agent n/parameter in/channel x/variable out/channel abs/function n/parameter 2/number Q/name tau/keyword"
	if strings.Join(got, " ") != want {
		t.Errorf("got %s", got)
	}
	if defined, called := a.Tokens()[1], a.Tokens()[6]; !defined.Defines || !called.Builtin || called.Kind != survey.Function {
		t.Errorf("got %+v and %+v", defined, called)
	}
}

func TestFormat(t *testing.T) {
	const text = "import \"lib.ccs\";\nP=a.P+Cell(1);"
	a, _ := analyse(t, text)
	got, err := a.Format(t.Context())
	want, _ := ccs.Format(t.Context(), a.name, text, ccs.Options{Files: library})
	if err != nil || got != want || got == text {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
