package workbench

import (
	"testing"

	"github.com/chromedp/chromedp"
)

func TestPageLosesGames(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `Late = a.(b.0 + c.0); Early = a.b.0 + a.c.0; Loop = a.Loop + b.0;
		refute "strong": Late ~ Early; check "weak": a.tau.b.0 ~~ a.b.0; refute "formula": Loop |= mu X . <a>X;`)})
	for claim, rules := range map[string]string{"strong": "you defend", "weak": "you attack", "formula": "you try to prove it"} {
		p.press("Claims")
		p.press("Play: " + claim)
		p.see(".rules", rules)
		p.play()
		p.see(".log .yours", "You")
		p.press("Restart")
		p.miss(".prompt.over")
	}
}

func TestADoubleClickPlaysOneMove(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", "C(n) = up.C(n + 1); check C(0) |= <up><up><up><down>tt;")})
	p.press("Play: ")
	p.see(".game .choice", "n = 1")
	// The second click comes after the checker's answer, on the choice that has taken the place of the first.
	for clicks := 1; clicks <= 2; clicks++ {
		at := evaluate[[2]float64](p, `(r => [r.x + 9, r.y + 9])(`+finding(".game .choice", "")+".getBoundingClientRect())")
		p.do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(clicks)))
		p.see(".game .choice", "n = 2")
	}
	p.miss("#game-panel .working")
	if moves := p.count(".log .yours"); moves != 1 {
		t.Errorf("%d moves were played", moves)
	}
}

func TestAGameListsManyChoicesInParts(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", "check sum i in 1..203 . a[i].0 |= <a><b>tt;")})
	p.press("Play: ")
	p.see(".turn", "1 to 200 of 203 choices")
	p.click(".turn button", "Later")
	p.click(".choice", "a[203]")
	p.see(".log .yours", "a[203]")
}

func TestAGameSpeaksInItsAuthorsWords(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", `C(n) = 'out(n).C((n + 1) % 3);
		check "named": C(0) |= mu Goal . <stop>tt or <stop>tt or <->Goal;
		check "data": C(0) |= Always(forall v in 0..2 . ['out(v)]val(v < 2));
		check "invariant": C(0) |= Always(val(forall c in @C . c.n < 2));`)})
	p.press("Play: named")
	p.see(".card", "mu Goal . <stop>tt or")
	p.see(".choice", "at m.ccs:2:36")
	p.see(".choice", "at m.ccs:2:48")
	p.press("Claims")
	p.press("Play: data")
	p.see(".prompt.over", "val(v < 2) is false, for v = 2")
	p.press("Claims")
	p.press("Play: invariant")
	p.see(".turn .reason", "for c = C(2)")
}
