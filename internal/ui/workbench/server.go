// Package workbench serves the page of `ccscheck serve`, and answers its calls.
// The page's source is in page/src, and page/src/routes lists the calls.
package workbench

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"ccscheck/ccs"
	"ccscheck/internal/base/source"
)

//go:embed page/dist
var bundle embed.FS

// Options say what a workbench serves, and within which bounds. Memory is bounded by the context of [Server.Serve].
type Options struct {
	// File is a model, which need not exist yet; example:NAME; a Linda history named *.jsonl; or "".
	File string
	// Specs is the folder of the specifications of a history. It is the history's own, unless it is given; then File may have any name.
	Specs string
	// Drafts is the folder in which unsaved texts are kept. Without one, only the browser keeps them.
	Drafts string
	// Constants replaces constants of File.
	Constants map[string]string
	Explore   ccs.ExploreOptions
	// Timeout bounds each check, quotient and game.
	Timeout time.Duration
	// Explain words the bound that stopped a job.
	Explain func(error) string
}

// A Server is a workbench that listens on loopback.
type Server struct {
	opts     Options
	listener net.Listener
	served   *servedFile
	graphs   views[graph]
	games    views[*match]
	runs     views[*recordedRun]
	saving   sync.Mutex
	keeping  sync.Mutex
}

// Listen opens the served file and a port of 127.0.0.1. Port 0 is any that is free.
func Listen(port int, opts Options) (*Server, error) {
	served, err := openServed(opts.File, opts.Specs)
	if err != nil {
		return nil, source.Reword(err)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	return &Server{opts: opts, listener: listener, served: served}, nil
}

// Address gives the URL of the page.
func (s *Server) Address() string { return "http://" + s.listener.Addr().String() + "/" }

// Serve answers requests until ctx is done.
func (s *Server) Serve(ctx context.Context) error {
	page, err := fs.Sub(bundle, "page/dist")
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	for _, calls := range []routes{
		s.fileRoutes(), s.draftRoutes(), s.editingRoutes(), s.claimRoutes(), s.coverageRoutes(), s.graphRoutes(), s.gameRoutes(), s.historyRoutes(),
	} {
		for name, handler := range calls {
			mux.Handle("POST /api/"+name, handler)
		}
	}
	server := &http.Server{
		Handler: s.guard(mux), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadTimeout: patience, WriteTimeout: patience, MaxHeaderBytes: 64 << 10,
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // Serve reports how it ended
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// The page runs only its own script, and talks only to this server. The editor needs inline styles.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; " +
	"img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"

// ownHosts lists what a browser may call this server. It leaves out port 80.
func ownHosts(port string) []string {
	hosts := []string{"127.0.0.1:" + port, "localhost:" + port}
	if port == "80" {
		hosts = append(hosts, "127.0.0.1", "localhost")
	}
	return hosts
}

// guard refuses a request from another site's page, also one whose name was made to resolve to this machine.
func (s *Server) guard(next http.Handler) http.Handler {
	_, port, _ := net.SplitHostPort(s.listener.Addr().String())
	own := ownHosts(port)
	next = http.NewCrossOriginProtection().Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if origin := r.Header.Get("Origin"); !slices.Contains(own, r.Host) || origin != "" && origin != "http://"+r.Host {
			http.Error(w, "the workbench answers only its own page, at "+s.Address(), http.StatusForbidden)
			return
		}
		if serving := r.Header.Get("Serving"); serving != "" && serving != s.serving() {
			http.Error(w, "The server was started again with another file or other constants. Reload the page; unsaved text is kept for its own file.", http.StatusConflict)
			return
		}
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}
