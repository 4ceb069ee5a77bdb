package cwb

// Lists the commands that an Edinburgh script runs, through its inputs and up to its quit.

import (
	"context"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
	"ccscheck/internal/lang/program"
)

// maxInputs bounds the input commands that one script runs, directly or not.
const maxInputs = 1000

// Open reads, without translating it, the file that an input command names.
type Open func(from program.File, name string) (program.File, error)

type flattener struct {
	poll           *limit.Poller
	open           Open
	steps          []step
	active         map[string]bool // the identities of the files that are being read
	taken          map[string]bool // the names in them
	tokens, inputs int
	// The simulator has commands of its own, from sim up to the next quit.
	simulating, quit bool
}

func flatten(ctx context.Context, file program.File, open Open) (*flattener, error) {
	f := &flattener{poll: limit.NewPoller(ctx), open: open, active: map[string]bool{}, taken: map[string]bool{}}
	return f, f.read(file)
}

func (f *flattener) read(file program.File) error {
	text, err := edinburgh.Scan(f.poll.Context(), file.Source, f.tokens)
	if err != nil {
		return err
	}
	f.tokens += len(text.Tokens)
	noteNames(f.taken, text)
	f.active[file.Identity] = true
	defer delete(f.active, file.Identity)
	for from := 0; from < len(text.Tokens) && !f.quit; {
		to, remark := commandEnd(text, from)
		one := *text
		one.Tokens, from = text.Tokens[from:to], to
		if err := f.poll.Spend(16 * len(one.Tokens)); err != nil {
			return err
		}
		if remark || one.Tokens[0].Text == ";" {
			continue
		}
		c, err := foreign.Parse(f.poll.Context(), &one, "a command such as agent, set, prop or checkprop", func(s *parsing.Stream) *command {
			return parser{s}.maybeCommand(&one, f.simulating)
		})
		if err == nil {
			err = f.add(file, step{c, text})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func noteNames(taken map[string]bool, text *foreign.Text) {
	for _, token := range text.Tokens {
		if token.Kind == foreign.Upper {
			taken[token.Text] = true
		}
	}
}

// commandEnd gives the index after the command that starts at a token. The Workbench ignores what follows
// a semicolon on its line, so words there are a remark, unless they end as a command does or start one that counts.
func commandEnd(text *foreign.Text, from int) (to int, remark bool) {
	startsLine := func(i int) bool {
		return i == 0 || strings.ContainsAny(text.Text[text.Tokens[i-1].End():text.Tokens[i].Offset], "\r\n")
	}
	remark = !startsLine(from) && !counts(text.Tokens[from].Text)
	for to = from; to < len(text.Tokens); to++ {
		if remark && startsLine(to) {
			break
		}
		if text.Tokens[to].Text == ";" {
			return to + 1, false
		}
	}
	return to, remark
}

// counts reports whether a word starts a command that can change a verdict.
func counts(word string) bool {
	return isQuery(word) || binders[word] != "" || slices.Contains([]string{"input", "clear", "min", "sim", "bind"}, word) || isQuit(word)
}

func isQuit(word string) bool { return word == "quit" || word == "exit" || word == "bye" }

func (f *flattener) add(file program.File, s step) error {
	switch {
	case f.simulating && s.Word == "quit":
		f.simulating = false
	case f.simulating && (isQuit(s.Word) || s.Word == "sim" || !counts(s.Word)):
	case isQuit(s.Word):
		f.quit = true
	default:
		s.Misplaced = f.simulating && s.Word != "bind"
		f.steps = append(f.steps, s)
		f.simulating = f.simulating || s.Word == "sim"
		if s.Word == "input" {
			return f.input(file, s.Input, s.text.Pos(s.Pos))
		}
	}
	return nil
}

func (f *flattener) input(from program.File, name string, at diag.Pos) error {
	if f.inputs++; f.inputs > maxInputs {
		return diag.Errorf(at, "the script runs more than the limit of 1,000 input commands")
	}
	file, err := f.open(from, name)
	switch {
	case limit.Reached(err):
		return err
	case err != nil:
		return diag.Errorf(at, "cannot input: %v", err)
	case f.active[file.Identity]:
		return diag.Errorf(at, "%s inputs itself, which would never end", name)
	}
	return f.read(file)
}
