package main

// The scripts in testdata run the command as a user does. Beside testscript's own commands they have:
//
//	exits N PROGRAM ARG...   run the program and require the exit status N
//	field PATH REGEXP        require the JSON on standard output to hold, at a path such as
//	                         checks.0.holds, a value whose whole text matches; "absent" if it has none
//	save PATH FILE           write the string at such a path to a file

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ccscheck": main, "program": lindaProgram})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "field": field, "save": save},
	})
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits N PROGRAM ARG...")
	}
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("got exit status %d, want %s", got, args[0])
	}
}

func field(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: field PATH REGEXP")
	}
	value := lookUp(ts, args[0])
	got := string(value)
	if value == nil {
		got = "absent"
	}
	matched, err := regexp.MatchString("^(?:"+args[1]+")$", got)
	ts.Check(err)
	if !matched {
		ts.Fatalf("%s is %s, want %s", args[0], got, args[1])
	}
}

func save(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: save PATH FILE")
	}
	var text string
	ts.Check(json.Unmarshal(lookUp(ts, args[0]), &text))
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(text), 0o666))
}

// lookUp gives the value at a path in the JSON on standard output, or nil if there is none.
func lookUp(ts *testscript.TestScript, path string) json.RawMessage {
	value := json.RawMessage(ts.ReadFile("stdout"))
	for step := range strings.SplitSeq(path, ".") {
		var err error
		value, err = member(value, step)
		ts.Check(err)
	}
	return value
}

// member gives an element of an array or a field of an object, or nil if there is none.
func member(value json.RawMessage, step string) (json.RawMessage, error) {
	if index, err := strconv.Atoi(step); err == nil {
		var array []json.RawMessage
		if err := json.Unmarshal(value, &array); err != nil || index >= len(array) {
			return nil, err
		}
		return array[index], nil
	}
	var object map[string]json.RawMessage
	err := json.Unmarshal(value, &object)
	return object[step], err
}
