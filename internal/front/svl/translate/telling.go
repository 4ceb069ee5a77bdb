package translate

// The model's labels and components, in the program's terms.

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ccscheck/internal/front/svl"
)

// A Deed is what a label means.
type Deed struct {
	// Kind is read, write, begin-write, end-write, enter, leave, signal, overflow, error or internal.
	Kind            string
	Variable, Value string
	Text            string
}

var (
	cellPattern = regexp.MustCompile(`^\[?'([^']*)'(?:,(-?\d+)\])?`)
	// Its groups are the channel, the mark of one that is not a signal, the indices and the value.
	labelPattern  = regexp.MustCompile(`^'?(\w+)([!?]?)(?:\[(.*)\])?(?:\((.*)\))?$`)
	generatedHint = regexp.MustCompile(`; did you mean (Inner#|Threads(_\d+)?)\?$`)
	reasonPattern = regexp.MustCompile(`'([^']*)'$`)
)

// deeds has, for each channel that is not a signal, its kind and its text around the variable and the value.
var deeds = map[string][3]string{
	"read": {"read", " = "}, "write": {"write", " := "}, "begin": {"begin-write", " := ", " begins"}, "end": {"end-write", " := ", " ends"},
	"reads": {"read", " = "}, "writes": {"write", " := "}, "begins": {"begin-write", " := ", " begins"}, "ends": {"end-write", " := ", " ends"},
	"enter": {"enter", "atomic begins"}, "leave": {"leave", "atomic ends"}, "open": {"enter", "atomic begins"}, "close": {"leave", "atomic ends"},
	"start": {"signal", "start"}, "finish": {"signal", "end"}, "ended": {"signal", "ends"}, "unmet": {"signal", "ends in a state that fails the test"},
	"hold": {"internal", "excludes the others"}, "release": {"internal", "lets the others go on"}, "sync": {"internal", "synchronises"},
	"turn": {"internal", "has a turn"}, "stay": {"internal", "has a turn"},
	"post": {"internal", "comes to a signal"}, "given": {"internal", "goes on from its signal"},
}

func cellText(key string) string {
	parts := cellPattern.FindStringSubmatch(key)
	switch {
	case parts == nil:
		return ""
	case parts[2] == "":
		return parts[1]
	}
	return parts[1] + "[" + parts[2] + "]"
}

// DeedOf reads a label, or the action behind a tau.
func DeedOf(label string) Deed {
	parts := labelPattern.FindStringSubmatch(label)
	switch {
	case parts == nil || label == "tau":
		return Deed{Kind: "internal", Text: "goes round its loop"}
	case parts[2] != "" && deeds[parts[1]][0] == "internal":
		return Deed{Kind: "internal", Text: deeds[parts[1]][1]}
	case parts[2] != "":
		known, variable := deeds[parts[1]], cellText(parts[3])
		return Deed{known[0], variable, parts[4], variable + known[1] + parts[4] + known[2]}
	case parts[1] == svl.Overflow || parts[1] == svl.Error:
		return Deed{Kind: parts[1], Text: "is stopped by " + strings.Trim(reasonPattern.FindString(parts[3]), "'")}
	}
	return Deed{Kind: "signal", Text: "sig(" + parts[1] + ")"}
}

// Caveat gives what a verdict must mention if a state has a transition with this label, or "".
func Caveat(label string) string {
	if !strings.HasPrefix(label, svl.Overflow+"[") && !strings.HasPrefix(label, svl.Error+"[") {
		return ""
	}
	deed := DeedOf(label)
	return "some thread was" + strings.TrimPrefix(deed.Text, "is")
}

// A Component is one process of a state.
type Component struct {
	Name, State string
	// Active is false for a variable, and for a delay.
	Active bool
}

// Component describes the call of an agent. It has no name if the agent is not one of the translation's.
func (m *Model) Component(agent string, args []string) Component {
	switch p := m.places[agent]; {
	case p != nil:
		return p.component(args)
	case agent == "Cell":
		return Component{Name: cellText(args[0]), State: args[1]}
	case agent == "Dirty":
		return Component{Name: cellText(args[0]), State: valueText(args[3], args[4])}
	case agent == "Delay":
		return Component{Name: "delay " + args[0]}
	case agent == "Memory" && m.systems[strings.Trim(args[0], "'")] != nil:
		s, items := m.systems[strings.Trim(args[0], "'")], func(list string) []string { return strings.Split(strings.Trim(list, "[]"), ",") }
		var cells []string
		writers, values := items(args[4]), items(args[5])
		for _, v := range s.variables {
			for _, c := range v.Cells() {
				if at := len(cells); at < len(writers) && at < len(values) {
					cells = append(cells, c.String()+" = "+valueText(writers[at], values[at]))
				}
			}
		}
		return Component{Name: "memory", State: strings.Join(cells, ", ")}
	}
	return Component{}
}

func valueText(writers, value string) string {
	if writers != "0" {
		return "being written"
	}
	return value
}

func (p *place) component(args []string) Component {
	c, params := Component{Name: p.name, State: p.where, Active: true}, len(p.params())
	if params > 0 {
		c.Name += "(" + strings.Join(args[:params], ", ") + ")"
	}
	if c.State != "ended" {
		c.State = strings.TrimSpace(c.State + " on line " + strconv.Itoa(p.pos.Place().Line))
	}
	for i, v := range p.variables {
		if from, temporary := p.system.readFrom[v]; !temporary {
			c.State += ", " + v.Text + " = " + args[params+i]
		} else if from != "" {
			c.State += ", has read " + args[params+i] + " from " + from
		}
	}
	return c
}

// Generated reports whether an offset of the source is outside the formulas that the user wrote.
func (m *Model) Generated(offset int) bool {
	return !slices.ContainsFunc(m.formulas, func(span [2]int) bool { return span[0] <= offset && offset < span[1] })
}

func reword(message string) string {
	if strings.HasPrefix(message, "unguarded recursion") || strings.HasPrefix(message, "evaluation is nested") {
		return "a loop here goes round for ever, or many thousands of times, without a read, a write or a signal"
	}
	return generatedHint.ReplaceAllString(message, "")
}
