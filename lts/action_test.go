package lts

import "testing"

func TestLabelsOfOtherToolsAreRead(t *testing.T) {
	for text, want := range map[string]string{
		`tau`:                     `tau`,
		`r1 (d1, "it's", [1, 2])`: `r1(d1,'it\'s',[1,2])`,
		`'c[x'](f(1, 2), 007)`:    `'c[x'](f(1,2),007)`,
		`a(bag{1,1}, -2..9)`:      `a(bag{1,1},-2..9)`,
		`a(1) b`:                  ``,
		`a("open`:                 ``,
		`(1)`:                     ``,
	} {
		if got := ParseAction(text).String(); got != want {
			t.Errorf("%s reads as %s, not as %s", text, got, want)
		}
	}
}

func TestAnyMatchesInsideAValue(t *testing.T) {
	pattern := Value{Kind: KindList, Items: []Value{{Int: 1}, {Kind: KindAny}}}
	for text, want := range map[string]bool{"[1,2]": true, "[1,['a']]": true, "[2,2]": false, "[1]": false, "{1,2}": false, "['1',2]": false} {
		if pattern.Matches(ParseValue(text)) != want {
			t.Errorf("[1,_] matches %s: %t", text, !want)
		}
	}
}

func FuzzValuesPrintAsTheyWereRead(f *testing.F) {
	for _, text := range []string{"[1,{a,'\\''},bag{}]", "[1,]", "1..2", "+1", "'\\n'", "[f(1),2]", ""} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := ParseValue(text).String(); got != text {
			t.Errorf("%q prints as %q", text, got)
		}
	})
}

func TestALabelWithTheWrongBracketIsOpaque(t *testing.T) {
	for _, text := range []string{"a(1]", "a[1)", "a[1](2]"} {
		if got := ParseAction(text); got.Direction != Opaque {
			t.Errorf("%s is read as %s", text, got)
		}
	}
}
