package workbench

import (
	"crypto/rand"
	"errors"
	"slices"
	"sync"
)

// keptViews is how many graphs, games or histories stay open. A page uses two graphs and one of each other.
const keptViews = 6

var errForgotten = errors.New("the server no longer has this view; open it again")

type closer interface{ close() }

// views holds what outlives a call, under names that the page sends back.
type views[View closer] struct {
	mu   sync.Mutex
	open []*held[View] // the last was used last
}

type held[View closer] struct {
	name   string
	mu     sync.Mutex
	view   View
	closed bool
}

// add keeps a view, and closes the least recently used if there are too many.
func (v *views[View]) add(view View) (name string) {
	name = rand.Text()
	v.mu.Lock()
	v.open = append(v.open, &held[View]{name: name, view: view})
	oldest, full := v.open[0].name, len(v.open) > keptViews
	v.mu.Unlock()
	if full {
		v.drop(oldest)
	}
	return name
}

// take removes a view from the list, whose lock is held.
func (v *views[View]) take(name string) *held[View] {
	at := slices.IndexFunc(v.open, func(h *held[View]) bool { return h.name == name })
	if at < 0 {
		return nil
	}
	h := v.open[at]
	v.open = slices.Delete(v.open, at, at+1)
	return h
}

// drop closes a view, if it is open.
func (v *views[View]) drop(name string) {
	v.mu.Lock()
	h := v.take(name)
	v.mu.Unlock()
	if h != nil {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.closed = true
		h.view.close()
	}
}

// use gives a view to one call at a time.
func use[View closer, Result any](v *views[View], name string, run func(View) (Result, error)) (result Result, err error) {
	v.mu.Lock()
	h := v.take(name)
	if h != nil {
		v.open = append(v.open, h)
	}
	v.mu.Unlock()
	if h == nil {
		return result, errForgotten
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return result, errForgotten
	}
	return run(h.view)
}
