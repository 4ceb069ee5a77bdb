package workbench

// A call is a POST of one JSON object. Its answer is JSON Lines: any number of progress reports and
// results, and then perhaps an error. Closing the connection cancels it.

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"ccscheck/ccs"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/source"
	"ccscheck/lts"
)

const (
	// maxUpload bounds the files of one request, and maxRequest holds them in base64.
	maxUpload  = 24 << 20
	maxRequest = maxUpload/3*4 + 1<<20
	// patience bounds the sending of a request, the taking of a line of its answer, and a quick call.
	patience      = 20 * time.Second
	progressEvery = 150 * time.Millisecond
)

// routes holds calls by their names.
type routes = map[string]http.Handler

type answerLine[Result any] struct {
	Progress *progress `json:"progress,omitempty"`
	Result   *Result   `json:"result,omitempty"`
	Error    string    `json:"error,omitempty"`
	// Forgotten says that the error is for want of a view, which the page can open again.
	Forgotten bool `json:"forgotten,omitempty"`
}

type progress struct {
	States      int `json:"states"`
	Transitions int `json:"transitions"`
}

// An answer is the way back to the page.
type answer[Result any] struct {
	w        http.ResponseWriter
	mu       sync.Mutex
	reported time.Time
}

func (a *answer[Result]) write(line answerLine[Result]) {
	// If the page has gone, the request's context ends the call.
	control := http.NewResponseController(a.w)
	_ = control.SetWriteDeadline(time.Now().Add(patience))
	_ = json.NewEncoder(a.w).Encode(line)
	_ = control.Flush()
	_ = control.SetWriteDeadline(time.Time{})
}

func (a *answer[Result]) send(result Result) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.write(answerLine[Result]{Result: &result})
}

// exploring gives options that report their progress to the page.
func (a *answer[Result]) exploring(opts ccs.ExploreOptions) ccs.ExploreOptions {
	opts.Progress = func(size lts.Size) {
		a.mu.Lock()
		defer a.mu.Unlock()
		if time.Since(a.reported) >= progressEvery {
			a.reported = time.Now()
			a.write(answerLine[Result]{Progress: &progress{size.States, size.Transitions}})
		}
	}
	return opts
}

// job serves a call that may explore, within the bounds of the options.
func job[Request, Result any](s *Server, run func(context.Context, Request, *answer[Result]) error) http.Handler {
	return call(s.opts.Timeout, s.opts.Explain, run)
}

// quick serves a call that the user waits for. It may use more memory than a job, so that it still works beside one that runs away.
func quick[Request, Result any](s *Server, run func(context.Context, Request) (Result, error)) http.Handler {
	explain := func(err error) string {
		if errors.Is(err, context.DeadlineExceeded) {
			return "no answer within the limit of " + patience.String()
		}
		return s.opts.Explain(err)
	}
	return call(patience, explain, func(ctx context.Context, request Request, a *answer[Result]) error {
		bound := limit.Memory(ctx)
		result, err := run(limit.WithMemory(ctx, bound+max(bound/4, 256<<20)), request)
		if err == nil {
			a.send(result)
		}
		return err
	})
}

func call[Request, Result any](timeout time.Duration, explain func(error) string, run func(context.Context, Request, *answer[Result]) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, ok := readRequest[Request](w, r)
		if !ok {
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), timeout)
		defer cancel()
		w.Header().Set("Content-Type", "application/jsonl")
		a := &answer[Result]{w: w, reported: time.Now()}
		if err := run(ctx, request, a); limit.Reached(err) {
			a.write(answerLine[Result]{Error: "Undecided: " + explain(err)})
		} else if err != nil {
			a.write(answerLine[Result]{Error: source.Reword(err).Error(), Forgotten: errors.Is(err, errForgotten)})
		}
	})
}

func readRequest[Request any](w http.ResponseWriter, r *http.Request) (request Request, ok bool) {
	// The server notices that a connection has closed only once its body is read to the end.
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		http.Error(w, errTooLarge.Error(), http.StatusRequestEntityTooLarge)
		return request, false
	}
	if err == nil {
		err = json.Unmarshal(body, &request)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
	return request, err == nil
}

var errTooLarge = errors.New("the workbench takes files of up to 24 MiB")
