package linda

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"sync"
	"time"
)

// ServeOptions say which program runs on a served space.
type ServeOptions struct {
	Options
	// Main is the process of the first instance. With none, and no Replay, the space serves those who
	// dial it until its context is done.
	Main string
	// Command is run once for each instance that the space starts, with LINDA_SPACE, LINDA_PROCESS
	// and LINDA_INSTANCE set. Without one, Eval is refused.
	Command []string
	// Stdin goes to the first instance. It must not be a terminal, which would suspend an instance that
	// read it, since each is a process group of its own.
	Stdin *os.File
	// All instances share Stdout and Stderr. Each of the three that is nil is the null device.
	Stdout, Stderr io.Writer
	// Quota bounds the bytes of tuples that one instance has put and no one has taken. An Out past
	// it is refused. The default is 1 GiB.
	Quota int64
}

const defaultQuota = 1 << 30

type server struct {
	*run
	opts    ServeOptions
	address string
	busy    sync.WaitGroup
	// children holds the running processes that the space started. The run's lock guards it.
	children map[Instance]*child
}

// Serve runs a tuple space on a listener from [Listen], and closes it. It returns as [Program.Run] does,
// when the processes that it started have ended or been killed.
func Serve(ctx context.Context, listener net.Listener, opts ServeOptions) (*Result, error) {
	defer func() { _ = listener.Close() }() // it holds no data
	address, err := localAddress(listener.Addr())
	if err == nil {
		err = opts.check()
	}
	if err != nil {
		return &Result{}, err
	}
	opts.Quota = cmp.Or(opts.Quota, defaultQuota)
	opts.Stdout, opts.Stderr = shareOutput(opts.Stdout, opts.Stderr)
	s := &server{run: newRun(ctx, opts.Options), opts: opts, address: address, children: map[Instance]*child{}}
	s.launch, s.endless = s.start, opts.Main == ""
	s.begin(opts.Main)
	accepting := make(chan struct{})
	go func() {
		defer close(accepting)
		s.accept(listener)
	}()
	result, err := s.wait(ctx)
	s.busy.Wait() // a process that is just starting is told that the run is over, not left to fail
	_ = listener.Close()
	<-accepting
	return result, err
}

func (o ServeOptions) check() error {
	if o.Main != "" {
		if err := checkName(o.Main); err != nil {
			return err
		}
	}
	if len(o.Command) > 0 {
		_, err := exec.LookPath(o.Command[0])
		return err
	}
	if o.Main != "" || o.Replay != nil {
		return errors.New("there is no command to start instances with")
	}
	return nil
}

func (s *server) accept(listener net.Listener) {
	var sessions sync.WaitGroup
	defer sessions.Wait()
	for {
		socket, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil { // such as too many open files, which passes as clients leave
			time.Sleep(20 * time.Millisecond)
			continue
		}
		sessions.Go(func() { s.converse(socket) })
	}
}

// attach finds or starts the instance that a greeting names. The child is nil for one started by hand.
func (s *server) attach(hello greeting, socket net.Conn) (*instance, *child, error) {
	if hello.Linda != protocolVersion {
		return nil, nil, errors.New(`wanted a first line such as {"linda":1,"process":"worker"}`)
	}
	process := string(hello.Process)
	if err := checkName(process); err != nil {
		return nil, nil, err
	}
	if hello.Instance != "" {
		return s.attachChild(hello, socket)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.over:
		return nil, nil, ErrOver
	case s.replayer != nil:
		return nil, nil, errors.New("a replay starts every instance itself")
	}
	_, i := s.admit(s.nextOf(process))
	return i, nil, nil
}

// attachChild lets a process connect again and again, as a shell script does, but only once at a time.
func (s *server) attachChild(hello greeting, socket net.Conn) (*instance, *child, error) {
	id, err := parseInstance(hello.Instance)
	s.mu.Lock()
	c := s.children[id]
	s.mu.Unlock()
	if err != nil || c == nil || id.Process != string(hello.Process) {
		return nil, nil, fmt.Errorf("no instance %q of %s is running; leave out the instance to join as a new one", hello.Instance, hello.Process)
	}
	if !c.connect(socket) {
		return nil, nil, fmt.Errorf("%s is connected already", id)
	}
	return c.instance, c, nil
}

// refusal says why the space has no room for a request.
func (s *server) refusal(i *instance, e Event) error {
	switch e.Kind {
	case Out:
		if i.stored.Load()+e.Tuple.weight() > s.opts.Quota {
			return fmt.Errorf("the tuples that %s has put would pass its quota of %d bytes", i.id, s.opts.Quota)
		}
	case Eval:
		if len(s.opts.Command) == 0 {
			return errors.New("this space has no command to start instances with")
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if len(s.children) >= maxChildren {
			return errors.New("eval would pass the limit of 2,000 running processes")
		}
	}
	return nil
}
