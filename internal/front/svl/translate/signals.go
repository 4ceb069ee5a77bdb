package translate

// Signals.
//
// A signal must wait while another thread excludes the rest, which only the memory knows. A thread that took
// the lock to give one would have made a choice that a formula can see. So it posts the signal, and the memory
// gives it once nobody holds it. Posting and hearing that it was given are always possible, and rule nothing out.

import (
	"fmt"
	"slices"
	"strings"

	"ccscheck/internal/front/svl"
)

// A posting is a signal that the memory may give, with the number of its indices.
type posting struct {
	signal  string
	indices int
}

// A carried signal is one of an overseer. Given says that the writer has taken no step since.
type carried struct {
	*svl.Stmt
	given *svl.Variable
}

func (b *builder) signal(s *svl.Stmt) {
	switch b.signals++; {
	case b.showsSignals() && b.guardsSignals && !b.held:
		b.post(s.Signal)
	case b.showsSignals():
		b.act(s.Signal, b.identity...)
	case b.probed[s.Signal]:
		b.probe(s.Signal)
		if at := slices.IndexFunc(b.carried, func(c carried) bool { return c.Stmt == s }); at >= 0 {
			b.set(b.carried[at].given, number(1))
		}
	}
}

// probe lets the thread pass a signal unseen, or give it and stay there. So a signal costs a trace no step,
// and two threads are at their signals together just if one run has both.
func (b *builder) probe(name string) {
	gives, passes := b.label(), b.label()
	b.add(&node{kind: choice, next: []*node{gives, passes}})
	b.at = gives
	b.act(name, b.identity...)
	if name == unmet {
		b.halt("ended")
	} else {
		b.halt("at sig(" + name + ")")
	}
	b.at = passes
}

// carrying adds the section in which some overseers run. Its end is no step, so the writer may
// still be at one of their signals when the other threads go on.
func (b *builder) carrying(woken []*svl.Overseer, section func()) {
	if b.held {
		section()
		return
	}
	for _, o := range woken {
		o.Body.Walk(func(s *svl.Stmt) {
			if s.Kind == svl.Signal && b.probed[s.Signal] {
				b.carried = append(b.carried, carried{s, b.temporary("", nil)})
			}
		})
	}
	section()
	signals, pos := b.carried, b.pos
	for _, c := range signals {
		b.pos = c.Pos
		yes, no := b.label(), b.label()
		b.fork(ref(c.given), yes, no)
		b.at = yes
		b.probe(c.Signal)
		b.jump(no)
		b.at = no
	}
	b.carried, b.pos = nil, pos
}

func (b *builder) post(name string) {
	p, who := posting{name, len(b.identity)}, list(b.identity...)
	if !slices.Contains(b.postings, p) {
		b.postings = append(b.postings, p)
	}
	if b.routine.thread == nil {
		who = list(number(int64(slices.Index(b.routines, b.routine))))
	}
	if !slices.Contains(b.routine.posts, name) {
		b.routine.posts = append(b.routine.posts, name)
	}
	b.locks = true
	b.add(&node{kind: action, channel: "'post!", indices: []*svl.Expr{who}, value: number(int64(slices.Index(b.postings, p) + 1))})
	b.add(&node{kind: action, channel: "given!", indices: []*svl.Expr{who}, posted: name})
}

// posters gives the last two arguments of the memory: who may post a signal, and that nobody has.
func (s *system) posters() string {
	var who []string
	for at, r := range s.routines {
		if r.posts != nil && r.thread == nil {
			who = append(who, fmt.Sprintf("[%d]", at))
		} else if r.posts != nil {
			for _, i := range r.thread.Instances {
				who = append(who, "["+identity(i)+"]")
			}
		}
	}
	return "[" + strings.Join(who, ", ") + "], [" + strings.Join(slices.Repeat([]string{"0"}, len(who)), ", ") + "]"
}

// writePostings writes the part of the memory that gives the signal of its nth poster.
func (t *translator) writePostings() {
	t.out.Put(t.top, "\nPosted(system, variables, most, writers, vs, who, posted, n) = 0")
	for at, p := range t.postings {
		indices := ""
		for i := range p.indices {
			indices += fmt.Sprintf(", who[n][%d]", i)
		}
		if indices != "" {
			indices = "[" + indices[len(", "):] + "]"
		}
		t.out.Add(fmt.Sprintf("\n  + if posted[n] == %d then %s%s.Memory(system, variables, most, false, writers, vs, who, update(posted, n, -1))", at+1, p.signal, indices))
	}
	t.out.Add(";\n")
}
