package workbench

import "testing"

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
