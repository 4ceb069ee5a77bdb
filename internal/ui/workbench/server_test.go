package workbench

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ccscheck/lts"
)

// completed fills in what the command would.
func completed(t testing.TB, opts Options) Options {
	t.Helper()
	opts.Timeout, opts.Explain = cmp.Or(opts.Timeout, time.Minute), error.Error
	opts.Drafts = cmp.Or(opts.Drafts, t.TempDir())
	return opts
}

// serve runs a workbench until the test ends.
func serve(t testing.TB, opts Options) *Server {
	t.Helper()
	s, err := Listen(0, completed(t, opts))
	if err != nil {
		t.Fatal(err)
	}
	served := make(chan error)
	go func() { served <- s.Serve(t.Context()) }()
	t.Cleanup(func() {
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	return s
}

// folder makes files, and gives the path of the first name.
func folder(t testing.TB, namesAndTexts ...string) string {
	t.Helper()
	dir := t.TempDir()
	for pair := range slices.Chunk(namesAndTexts, 2) {
		path := filepath.Join(dir, pair[0])
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(pair[1]), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, namesAndTexts[0])
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("the file holds %q, %v; want %q", got, err, want)
	}
}

func post(ctx context.Context, t *testing.T, url string, body []byte, change func(*http.Request)) *http.Response {
	t.Helper()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	change(request)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = response.Body.Close() })
	return response
}

// ask makes a call, and gives its last result and its error.
func ask[Result, Request any](t *testing.T, s *Server, name string, request Request) (result Result, failure string) {
	t.Helper()
	body, err := json.Marshal(request)
	if err != nil {
		t.Fatal(err)
	}
	lines := json.NewDecoder(post(t.Context(), t, s.Address()+"api/"+name, body, func(*http.Request) {}).Body)
	for {
		line := answerLine[Result]{Result: &result}
		if err := lines.Decode(&line); err == io.EOF {
			return result, failure
		} else if err != nil {
			t.Fatal(err)
		}
		failure = line.Error
	}
}

func TestOnlyItsOwnPageIsAnswered(t *testing.T) {
	s := serve(t, Options{})
	host := strings.TrimSuffix(strings.TrimPrefix(s.Address(), "http://"), "/")
	if !strings.HasPrefix(host, "127.0.0.1:") {
		t.Errorf("it listens on %s", host)
	}
	local := strings.Replace(host, "127.0.0.1", "localhost", 1)
	for _, c := range []struct {
		host, origin, site string
		want               int
	}{
		{host, "", "", http.StatusOK},
		{host, "http://" + host, "same-origin", http.StatusOK},
		{local, "http://" + local, "same-origin", http.StatusOK},
		{"other.invalid", "", "", http.StatusForbidden},
		{"other.invalid", "http://other.invalid", "same-origin", http.StatusForbidden},
		{host, "http://other.invalid", "", http.StatusForbidden},
		{host, "http://127.0.0.1:1", "", http.StatusForbidden},
		{host, "null", "", http.StatusForbidden},
		{host, "", "cross-site", http.StatusForbidden},
	} {
		response := post(t.Context(), t, s.Address()+"api/start", []byte("{}"), func(r *http.Request) {
			r.Host, r.Header["Origin"], r.Header["Sec-Fetch-Site"] = c.host, []string{c.origin}, []string{c.site}
		})
		if response.StatusCode != c.want {
			t.Errorf("%+v: got %s", c, response.Status)
		}
	}
}

func TestOnlyPort80MayBeLeftOut(t *testing.T) {
	for port, want := range map[string]bool{"80": true, "8080": false} {
		if got := slices.Contains(ownHosts(port), "127.0.0.1"); got != want {
			t.Errorf("port %s: got %v", port, got)
		}
	}
}

func TestATakenPortIsKnown(t *testing.T) {
	taken := serve(t, Options{}).listener.Addr().(*net.TCPAddr).Port
	if _, err := Listen(taken, Options{}); !errors.Is(err, ErrPortTaken) {
		t.Errorf("got %v", err)
	}
}

func TestBadRequests(t *testing.T) {
	s := serve(t, Options{})
	for body, want := range map[string]int{"{": http.StatusBadRequest, strings.Repeat(" ", maxRequest+1): http.StatusRequestEntityTooLarge} {
		if got := post(t.Context(), t, s.Address()+"api/outline", []byte(body), func(*http.Request) {}); got.StatusCode != want {
			t.Errorf("%d bytes: got %s", len(body), got.Status)
		}
	}
	model := document{Name: "m.ccs", Text: "P = a.P; check P ~ P;"}
	opened, _ := ask[openedGraph](t, s, "graph", graphRequest{document: model, Agent: "P"})
	for want, failure := range map[string]string{
		"no claim 2":    second(ask[outcome](t, s, "verify", verifyRequest{document: model, Claim: new(1)})),
		"no claim 0":    second(ask[string](t, s, "game", gameRequest{document: model, Claim: -1})),
		"no state 7":    second(ask[[]state](t, s, "states", statesRequest{opened.View, []lts.State{7}})),
		"is not a move": second(ask[[]lts.State](t, s, "follow", followRequest{opened.View, []step{{Label: "b"}}})),
		"no longer":     second(ask[[]state](t, s, "states", statesRequest{View: "other"})),
		"cannot reduce": second(ask[openedGraph](t, s, "graph", graphRequest{document: model, Agent: "P", Quotient: "trace"})),
		"one history":   second(ask[openedHistory](t, s, "history", historyRequest{Source: "served"})),
		"none can be":   second(ask[saved](t, s, "save", revision{})),
	} {
		if !strings.Contains(failure, want) {
			t.Errorf("got %q, want %q", failure, want)
		}
	}
}

func second[First any](_ First, failure string) string { return failure }

func TestAJobEndsAtItsTimeout(t *testing.T) {
	s := serve(t, Options{Timeout: 50 * time.Millisecond})
	model := document{Name: "m.ccs", Text: "P(n) = a.P(n + 1); check P(0) |= DeadlockFree;"}
	if o, _ := ask[outcome](t, s, "verify", verifyRequest{document: model}); o.Verdict != "undecided" || o.Passed || o.Stop == "" {
		t.Errorf("got %+v", o)
	}
	if _, failure := ask[openedGraph](t, s, "graph", graphRequest{document: model, Agent: "P(0)", Quotient: "weak"}); !strings.HasPrefix(failure, "Undecided") {
		t.Errorf("got %q", failure)
	}
}

type countedView struct{ closed *int }

func (v countedView) close() { *v.closed++ }

func TestTheLeastRecentlyUsedViewGoes(t *testing.T) {
	var v views[countedView]
	closed := 0
	isOpen := func(name string) bool {
		_, err := use(&v, name, func(countedView) (int, error) { return 0, nil })
		return err == nil
	}
	used, idle := v.add(countedView{&closed}), v.add(countedView{&closed})
	for range keptViews - 1 {
		isOpen(used)
		v.add(countedView{&closed})
	}
	if !isOpen(used) || isOpen(idle) || closed != 1 {
		t.Errorf("open: %v and %v; closed %d", isOpen(used), isOpen(idle), closed)
	}
}
