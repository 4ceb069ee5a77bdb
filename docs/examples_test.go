// Package docs holds the manual, and tests that keep it true.
//
// TestExamples goes through README.md and each page here, from top to bottom,
// in one temporary folder for each page. The text after a block's opening fence
// says what becomes of it:
//
//	ccs          a whole model, which `ccscheck verify` must pass
//	LANG NAME    a file, which is written as NAME for later blocks to use
//	console      lines that start with "$ " are run by sh, with ccscheck on the path
//	console racy the same, for runs of Linda programs, whose schedules differ
//
// Other blocks are left alone. In a console block, the lines under a command must
// be its standard output and error, apart from times. A line "..." stands for
// any lines, and `echo $?` gives the status of the command before. In a racy
// block the lines may come in any order, and the numbers of workers, of a history's
// lines and of a run's events and tuples may differ.
//
// The Linda guide's folder starts as a copy of linda/examples.
//
// `go test ./docs -update` rewrites each output that does not match.
package docs

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the outputs in console blocks")

var (
	fenced = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")
	prompt = regexp.MustCompile(`(?m)^\$ `)
	times  = regexp.MustCompile(` +\d+\.\d+ m?s\b|"seconds": [\d.e-]+| time="[\d.]+"`)
	races  = regexp.MustCompile(`(?m)worker#\d+|line \d+|^ *\d+  |\d+ events, \d+ tuples?`)
)

func TestExamples(t *testing.T) {
	pages, err := filepath.Glob("*.md")
	check(t, err)
	installCommand(t)
	for _, page := range append(pages, "../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			text, err := os.ReadFile(page)
			check(t, err)
			sh := shell{t: t, dir: t.TempDir()}
			if page == "linda-guide.md" {
				check(t, os.CopyFS(sh.dir, os.DirFS("../linda/examples")))
			}
			fresh := fenced.ReplaceAllStringFunc(string(text), func(block string) string {
				parts := fenced.FindStringSubmatch(block)
				return "```" + parts[1] + "\n" + sh.block(strings.Fields(parts[1]), parts[2]) + "```"
			})
			if diff := cmp.Diff(string(text), fresh); diff != "" && *update {
				check(t, os.WriteFile(page, []byte(fresh), 0o666))
			} else if diff != "" {
				t.Errorf("outputs differ (-page +actual); if the new ones are right, run go test ./docs -update\n%s", diff)
			}
		})
	}
}

func installCommand(t *testing.T) {
	// go test caches a result until a folder that the test read changes. It does not see what go build reads.
	check(t, filepath.WalkDir("..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return filepath.SkipDir
		}
		return err
	}))
	bin := t.TempDir()
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", bin, "../cmd/ccscheck", "../linda/examples/matrix", "../linda/examples/philosophers", "../examples/window")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// A shell runs the blocks of one page.
type shell struct {
	t      *testing.T
	dir    string
	status int // of the last command
}

// block acts on a block, and gives the body that it should have.
func (s *shell) block(info []string, body string) string {
	switch kind := strings.Join(info, " "); {
	case kind == "console racy":
		return s.console(body, matchesRace)
	case len(info) == 2:
		s.write(info[1], body)
	case kind == "ccs" || kind == "svl":
		s.write("block."+kind, body)
		if output := s.run("ccscheck verify block." + kind); s.status != 0 {
			s.t.Errorf("this model does not pass:\n%s\n%s", body, output)
		}
	case kind == "console":
		return s.console(body, matches)
	}
	return body
}

func (s *shell) console(body string, matches func(shown, actual string) bool) (fresh string) {
	for _, step := range prompt.Split(body, -1)[1:] {
		command, shown, _ := strings.Cut(step, "\n")
		if actual := s.run(command); !matches(shown, actual) {
			shown = actual
		}
		fresh += "$ " + command + "\n" + shown
	}
	return fresh
}

func (s *shell) write(name, text string) {
	check(s.t, os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o666))
}

func (s *shell) run(line string) string {
	command := exec.CommandContext(s.t.Context(), "sh", "-c", fmt.Sprintf("(exit %d); %s", s.status, line))
	command.Dir = s.dir
	output, err := command.CombinedOutput()
	if _, ran := errors.AsType[*exec.ExitError](err); !ran {
		check(s.t, err)
	}
	s.status = command.ProcessState.ExitCode()
	return string(output)
}

func matches(shown, actual string) bool {
	pattern := ""
	for line := range strings.Lines(times.ReplaceAllString(shown, " TIME")) {
		if strings.TrimSpace(line) == "..." {
			pattern += `(?:.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(line)
		}
	}
	return regexp.MustCompile("^" + pattern + "$").MatchString(times.ReplaceAllString(actual, " TIME"))
}

func matchesRace(shown, actual string) bool {
	left, elided := slices.Collect(strings.Lines(races.ReplaceAllString(actual, "N"))), false
	for line := range strings.Lines(races.ReplaceAllString(shown, "N")) {
		switch at := slices.Index(left, line); {
		case strings.TrimSpace(line) == "...":
			elided = true
		case at < 0:
			return false
		default:
			left = slices.Delete(left, at, at+1)
		}
	}
	return elided || len(left) == 0
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
