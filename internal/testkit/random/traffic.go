package random

// Models in which a few workers pass messages through channels that are processes, and claims about them.

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// channels defines queues, processes that only look like queues, and other carriers. Each has an index and a list.
const channels = `chan out, take, h: 0..1;
const Off = false;
Fifo(c, q) = if size(q) < 2 then put[c](m).Fifo(c, q + [m]) + if q != [] then 'get[c](head(q)).Fifo(c, tail(q))
  + if Off and size(q) > 1 then tau.Fifo(c, tail(q) + [head(q)]);
Deep(c, q) = if 3 > size(q) then put[c](m).Deep(q = q + [m]) + if size(q) >= 1 then 'get[c](q[0]).Deep(q = drop(1, q));
Lagging(c, q) = if size(q) <= 2 then put[c](m).Lagging(c, q + [m]) + if size(q) > 1 then 'get[c](head(q)).Lagging(c, tail(q));
Lossy(c, q) = if size(q) < 2 then put[c](m).Lossy(c, q + [m]) + if q != [] then ('get[c](head(q)).Lossy(c, tail(q)) + tau.Lossy(c, tail(q)));
Open(c, q) = if size(q) < 2 then (put[c](m).Open(c, q + [m]) + take(m).Open(c, q + [m])) + if q != [] then 'get[c](head(q)).Open(c, tail(q));
Router(c, q) = if size(q) < 2 then put[c](m).Router(c, q + [m]) + if q != [] then 'get[head(q)](c % 2).Router(c, tail(q));
Stack(c, q) = if size(q) < 2 then put[c](m).Stack(c, [m] + q) + if q != [] then 'get[c](head(q)).Stack(c, tail(q));
Sized(c, q) = if size(q) < 2 then put[c](m).Sized(c, q + [m]) + if q != [] then 'get[c](size(q) - 1).Sized(c, tail(q));
Stamp(c, q) = if size(q) < 2 then put[c](m).Stamp(c, q + [size(q)]) + if q != [] then 'get[c](head(q)).Stamp(c, tail(q));
Jam(c, q) = if size(q) < 2 then put[c](m).Jam(c, q + [m]) + if q != [] and size(q) < 2 then 'get[c](head(q)).Jam(c, tail(q));
Uneven(c, q) = if size(q) < 2 then put[c](m).Uneven(c, q + [m]) + if size(q) < 1 then put[c](m).Uneven(c, q + [1 - m])
  + if q != [] then 'get[c](head(q)).Uneven(c, tail(q));
Swap(c, q) = if size(q) < 2 then put[c](m).Swap(c, q + [m]) + if q != [] then 'get[c](head(q)).Swap(c, tail(q))
  + if size(q) > 1 then tau.Swap(c, tail(q) + [head(q)]);
Wire(c, q) = put[c](m).'get[c](m).Wire(c, q);
Cell(c, q) = put[c](m).Cell(c, [m]) + if q != [] then 'get[c](head(q)).Cell(c, q);
Two(c, q) = put[c](m).One(c, m);
One(c, m) = put[c](n).'get[c](m).One(c, n) + 'get[c](m).Two(c, []);
Odd(c, q) = put[c](m).Held(c, m);
Held(c, m) = put[c](n).(if n != 1 then 'get[c](m).Held(c, n) else 'get[c](n).Held(c, m)) + 'get[c](m).Odd(c, []);
Back(c, q) = if size(q) < 2 then put[c](m).Back(c, [m] + q) + if q != [] then 'get[c](q[size(q) - 1]).Back(c, take(size(q) - 1, q));
Picky(c, q) = if size(q) < 2 then put[c](m).Picky(c, if m == 1 then [m] + q else q + [m]) + if q != [] then 'get[c](head(q)).Picky(c, tail(q));
Counter(n) = if n < 2 then up.Counter(n + 1) + if n > 0 then 'down.Counter(n - 1);
`

var carriers = strings.Fields("Fifo Fifo Fifo Fifo Fifo Deep Deep Wire Wire Two Two Lagging Lossy Open Router Stack Sized Stamp Jam Uneven Swap Cell Odd Back Picky")

type trafficMaker struct {
	*rand.Rand
	workers, links int
	// self is the worker whose text is being made. Worker w mostly puts to link w, and gets from the one before it.
	self   int
	faulty bool
}

// NewTraffic gives a finite model. It has the agent Main, and a Variant of it with one channel changed.
// The workers are W0(x), V0(x), W1(x) and so on. Only a faulty model may divide by zero.
func NewTraffic(r *rand.Rand, faulty bool) string {
	m := trafficMaker{Rand: r, workers: 2 + r.IntN(3), faulty: faulty}
	m.links = m.workers - r.IntN(2)
	text, parts := channels, []string(nil)
	for m.self = range m.workers {
		for _, name := range []string{"W", "V"} {
			text += fmt.Sprintf("%s%d(x) = %s;\n", name, m.self, m.prefix(1+r.IntN(3), []string{"x"}, true))
		}
		parts = append(parts, fmt.Sprintf("W%d(%d)", m.self, r.IntN(2)))
	}
	if r.IntN(6) == 0 {
		parts = append(parts, parts[len(parts)-1])
	}
	if r.IntN(3) == 0 {
		parts = append(parts, "Counter(1)")
	}
	for link := range m.links {
		parts = append(parts, m.carrier(link))
	}
	order, cut := r.Perm(len(parts)), r.IntN(3*len(parts))
	inner := Pick(r, "", ` \ {sync}`, " / {b}", "[sync[0]/sync[1]]", "[h/out]")
	outer := Pick(r, "", " / {h}", " / {h}", " / {h, take}", " / {h, b, take}")
	for _, name := range []string{"Main", "Variant"} {
		var shuffled []string
		for _, at := range order {
			shuffled = append(shuffled, parts[at])
		}
		if cut >= 2 && cut < len(parts) {
			shuffled = append([]string{"(" + strings.Join(shuffled[:cut], " | ") + ")" + inner}, shuffled[cut:]...)
		}
		text += fmt.Sprintf("%s = (%s) \\ {put, get, sync, up, down}%s;\n", name, strings.Join(shuffled, " | "), outer)
		parts[len(parts)-1] = m.carrier(m.links - 1)
	}
	return text
}

func (m trafficMaker) carrier(link int) string {
	kind, content := Pick(m.Rand, carriers...), Pick(m.Rand, "[]", "[]", "[0]", "[1]")
	switch m.IntN(10) {
	case 0:
		return fmt.Sprintf("%s(9, %s)[put[%d]/put[9], get[%[3]d]/get[9]]", kind, content, link)
	case 1:
		return fmt.Sprintf("%s(%d, %s) / {take}", kind, link, content)
	}
	return fmt.Sprintf("%s(%d, %s)", kind, link, content)
}

func (m trafficMaker) data(variables []string) string {
	if m.faulty && m.IntN(12) == 0 {
		return "1 / " + Pick(m.Rand, variables...)
	}
	return Pick(m.Rand, "0", "1", Pick(m.Rand, variables...), Pick(m.Rand, variables...), "1 - "+Pick(m.Rand, variables...))
}

// index gives mostly the usual one.
func (m trafficMaker) index(usual int, variables []string) string {
	switch m.IntN(12) {
	case 0:
		return fmt.Sprint(m.IntN(m.links))
	case 1:
		return m.data(variables)
	case 2:
		return fmt.Sprintf("head([k + %s for k in 0..1])", Pick(m.Rand, variables...))
	}
	return fmt.Sprint(usual)
}

func (m trafficMaker) prefix(depth int, variables []string, calls bool) string {
	fresh, action := fmt.Sprint("y", len(variables)), ""
	switch kind := m.IntN(20); {
	case kind < 6:
		action = fmt.Sprintf("'put[%s](%s)", m.index(m.self, variables), m.data(variables))
	case kind < 11 && (m.self > 0 || m.links == m.workers):
		action = fmt.Sprintf("get[%s](%s)", m.index((m.self+m.workers-1)%m.workers, variables), fresh)
		variables = append(slices.Clip(variables), fresh)
	case kind < 13:
		action = Pick(m.Rand, "'out", "'out", "'h") + "(" + m.data(variables) + ")"
	case kind == 13:
		action = Pick(m.Rand, "'", "") + "sync[" + m.index(0, variables) + "]"
	default:
		action = Pick(m.Rand, "tau", "tau", "tau", "a", "a", "b", "b", "'up", "down")
	}
	return action + "." + m.process(depth-1, variables, calls)
}

func (m trafficMaker) process(depth int, variables []string, calls bool) string {
	if depth <= 0 {
		if !calls || m.IntN(5) == 0 {
			return "0"
		}
		return fmt.Sprintf("%s%d(%s)", Pick(m.Rand, "W", "V"), m.self, m.data(variables))
	}
	fresh := fmt.Sprint("y", len(variables))
	wider := append(slices.Clip(variables), fresh)
	switch m.IntN(16) {
	case 0, 1, 2:
		return "(" + m.prefix(depth, variables, calls) + " + " + m.prefix(depth, variables, calls) + ")"
	case 3, 4:
		return fmt.Sprintf("(if %s == 1 then %s else %s)", m.data(variables), m.prefix(depth, variables, calls), m.process(depth-1, variables, calls))
	case 5:
		return fmt.Sprintf("(%s | %s)%s", m.prefix(depth, variables, false), m.prefix(1, variables, false), Pick(m.Rand, "", "", ` \ {sync}`, "[put[0]/put[1]]"))
	case 6:
		return fmt.Sprintf("(sum %s in 0..1 . %s)", fresh, m.prefix(depth, wider, calls))
	case 7:
		return fmt.Sprintf("(let %s = %s . %s)", fresh, m.data(variables), m.prefix(depth, wider, calls))
	case 8:
		// The two orders of a pair of steps, which commute.
		first, second, rest := Pick(m.Rand, "tau", "'h(0)", "'up"), Pick(m.Rand, "a", "b", "down", "'sync[0]"), m.process(0, variables, calls)
		return fmt.Sprintf("(%s.%s.%s + %[2]s.%[1]s.%[4]s)", first, second, rest, Pick(m.Rand, rest, rest, m.process(0, variables, calls)))
	}
	return m.prefix(depth, variables, calls)
}

// TrafficClaim gives a claim about the agents of [NewTraffic], without its keyword and its title.
func TrafficClaim(r *rand.Rand) string {
	action := func() string { return Pick(r, "a", "b", "'out", "'out(0)", "'out(1)") }
	switch r.IntN(8) {
	case 0:
		return "Main ~ Variant by " + Pick(r, "weak", "branching", "div-branching", "congruence", "strong")
	case 1:
		return "Main <= Variant by " + Pick(r, "weak-trace", "failures", "failures-divergences", "weak-simulation", "trace")
	case 2, 3:
		return "Main |= ltl " + trafficRuns(r, 1+r.IntN(3)) + Pick(r, "", "", "", "", "", " fairly")
	case 4:
		return fmt.Sprintf("Main |= %s", Pick(r, "DeadlockFree", "DivergenceFree", "Inevitably({"+action()+"})", "Fairly({"+action()+"})",
			"[-*."+action()+".(-"+action()+")*."+action()+"]ff", "Always(not ("+trafficFact(r)+" and "+trafficFact(r)+"))"))
	}
	return "Main |= " + trafficFormula(r, 1+r.IntN(3), action)
}

func trafficFact(r *rand.Rand) string {
	return Pick(r, "@W0", "@V0", "@W1", "@V1(0)", "@W0(1)", "@Fifo(_, [])", "@Fifo(0, [_, _])", "@Deep", "@Counter(2)", "val(size(@W1) == 0)")
}

func trafficFormula(r *rand.Rand, depth int, action func() string) string {
	if depth == 0 {
		return Pick(r, "tt", "ff", "<<"+action()+">>tt", "[["+action()+"]]ff", "<-*."+action()+">tt", trafficFact(r), "Inevitably({"+action()+"})", "<"+action()+">tt")
	}
	forms := []string{
		"Always(F)", "Always(F)", "Possibly(F)", "Possibly(F)", "(not F)", "(F and G)", "(F or G)", "<<A>>F", "[[A]]F", "[-*.A]F", "<-*.A>F", "<tau>F",
		"(nu X# . [A]F and [-A]X#)", "(mu X# . [A]F and [-A]X#)", "(nu X# . F and <-A>X#)", "(mu X# . <A>F or (G and <tau>X#))",
		"(nu X# . mu Y# . [A]X# and [-A]Y#)", "(nu X# . (<tau>tt or <A>F) and [-]X#)", "(mu X# . F or (<->tt and [-]X#))",
	}
	return strings.NewReplacer("Always", "Always", "A", action(), "#", fmt.Sprint(depth),
		"F", trafficFormula(r, depth-1, action), "G", trafficFormula(r, 0, action)).Replace(Pick(r, forms...))
}

func trafficRuns(r *rand.Rand, depth int) string {
	if depth == 0 {
		return Pick(r, "{a}", "{b}", "{'out}", "{'out(1)}", "{'h}", "{put[0]}", "{'get[0](1)}", "{tau}", trafficFact(r), trafficFact(r))
	}
	forms := []string{
		"(always F)", "(always not F)", "(eventually F)", "(eventually F)", "(always eventually F)", "(not F)", "(next F)",
		"(F until G)", "((not F) until G)", "(F leads to G)", "(F and G)", "(F or G)", "(always (F => G))",
	}
	return strings.NewReplacer("F", trafficRuns(r, depth-1), "G", trafficRuns(r, r.IntN(depth))).Replace(Pick(r, forms...))
}
