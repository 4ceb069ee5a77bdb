package linda

import (
	"bytes"
	"errors"
	"io"
	"math"
	"strings"
	"testing"
)

const header = `{"format":"linda-history","version":1}` + "\n"

// historyOf completes lines of main#1, which are given from the name of the event on.
func historyOf(events ...string) string {
	text := header
	for _, e := range events {
		text += `{"process":"main#1","event":"` + e + "}\n"
	}
	return text
}

func readAll(text string) (events []string, torn int, err error) {
	h := NewHistoryReader("h", strings.NewReader(text))
	for {
		e, err := h.Read()
		if errors.Is(err, io.EOF) {
			return events, h.Torn(), nil
		} else if err != nil {
			return events, 0, err
		}
		events = append(events, e.String())
	}
}

// This text is the format. What it holds must open in every later version.
const version1 = header + `{"process":"a#b#1","event":"start"}
{"process":"a#b#1","event":"out","tuple":["é\n\"",-9223372036854775808]}
{"process":"a#b#1","event":"in","tuple":[{"formal":"str"},{"formal":"int"}]}
{"process":"a#b#1","event":"got","tuple":["é\n\"",-9223372036854775808]}
{"process":"a#b#1","event":"return","tuple":["é\n\"",-9223372036854775808]}
{"process":"a#b#1","event":"read","tuple":[]}
{"process":"a#b#1","event":"cancel"}
{"process":"a#b#1","event":"readp","tuple":[1]}
{"process":"a#b#1","event":"none"}
{"process":"a#b#1","event":"eval","tuple":["w"]}
{"process":"w#1","event":"start"}
{"process":"w#1","event":"inp","tuple":[1],"refused":true}
{"process":"a#b#1","event":"crash"}
{"process":"w#2","event":"start"}
{"process":"w#2","event":"end"}
`

func TestVersion1IsReadAndWrittenUnchanged(t *testing.T) {
	var written bytes.Buffer
	h, w := NewHistoryReader("h", strings.NewReader(version1)), NewHistoryWriter(&written)
	for line := 2; ; line++ {
		e, err := h.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err = errors.Join(err, w.Write(e)); err != nil || e.Line != line {
			t.Fatalf("line %d: got %+v, %v", line, e, err)
		}
		if e.Kind == Out && (e.Instance != Instance{"a#b", 1} || e.Tuple[1].Int64() != math.MinInt64 || e.Tuple[0].Str() != "é\n\"") {
			t.Errorf("got %+v", e)
		}
	}
	if written.String() != version1 {
		t.Errorf("got\n%s", &written)
	}
}

func TestAHistorySurvivesACutAtAnyByte(t *testing.T) {
	whole, _, _ := readAll(version1)
	for size := len(header); size < len(version1); size++ {
		for _, zeros := range []string{"", "\x00\x00\x00"} {
			kept := strings.Count(version1[:size], "\n") - 1
			wantTorn := kept + 2
			if zeros == "" && version1[size] == '\n' {
				kept, wantTorn = kept+1, 0
			} else if zeros == "" && version1[size-1] == '\n' {
				wantTorn = 0
			}
			events, torn, err := readAll(version1[:size] + zeros)
			if err != nil || torn != wantTorn || strings.Join(events, "\n") != strings.Join(whole[:kept], "\n") {
				t.Fatalf("cut at %d: got %q, torn %d, %v", size, events, torn, err)
			}
		}
	}
}

func TestAHistoryAsEditorsSaveIt(t *testing.T) {
	want, _, _ := readAll(version1)
	got, _, err := readAll("\ufeff" + strings.ReplaceAll(version1, "}\n", `, "note": 1 }`+"\r\n\r\n"))
	if wantLines(t, got, want...); err != nil {
		t.Error(err)
	}
}

func TestBadHistories(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "h is empty",
		"des (0,1,1)\n":                          "h:1:1: this is not a history",
		strings.Replace(header, "1", "2", 1):     "h:1:1: the history has version 2",
		strings.ReplaceAll(version1, "\n", "\r"): "bare carriage returns",
		header + "{\"process\" 1}\n":             "h:2:12: the line is not JSON",
		header + "nonsense":                      "h:2:2: the line is not JSON: this character cannot stand here",
		header + "[1]\n":                         "found a JSON array; wanted an object",
		header + `{"process":3}`:                 `"process" cannot be a JSON number`,
		header + `{"process":"main"}`:            `found the process "main"; wanted a name and a number`,
		header + strings.Repeat(" ", 9<<20):      "h:2:1: the line is longer than the limit of 8 MiB",

		historyOf(`rd"`):                                           `found the event "rd"; wanted one of out, in,`,
		historyOf(`end"`):                                          "main#1 has not started",
		historyOf(`start"`, `start"`):                              "h:3:1: main#1 has started already",
		historyOf(`start"`, `end"`, `end"`):                        "main#1 came to its end at line 3",
		historyOf(`start"`, `end","refused":true`):                 "end is not a request",
		historyOf(`start"`, `out"`):                                "out needs a tuple",
		historyOf(`start"`, `out","tuple":[1.5]`):                  "found the field 1.5",
		historyOf(`start"`, `out","tuple":[null]`):                 "found the field null",
		historyOf(`start"`, `out","tuple":[9223372036854775808]`):  "wanted a 64-bit integer",
		historyOf(`start"`, `out","tuple":[{"formal":"int"}]`):     "field 1 of out is the formal ?int",
		historyOf(`start"`, `eval","tuple":[1]`):                   "eval takes one string",
		historyOf(`start"`, `none"`):                               "main#1 has no request for none to answer",
		historyOf(`start"`, `in","tuple":[1]`, `end"`):             "still waits for the answer to line 3",
		historyOf(`start"`, `in","tuple":[1]`, `none"`):            "none cannot answer in(1) at line 3",
		historyOf(`start"`, `in","tuple":[1]`, `got","tuple":[2]`): "got (2) cannot answer in(1)",
		historyOf(`start"`, `return","tuple":[1]`):                 "returns a tuple that it did not just take",
	} {
		if _, _, err := readAll(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200q: got %.300v, want %q", text, err, want)
		}
	}
}
