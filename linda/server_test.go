package linda

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// An openSpace is served until the test ends.
type openSpace struct {
	t        *testing.T
	listener net.Listener
	events   chan string
}

func onBothSockets(t *testing.T, opts ServeOptions, test func(*testing.T, *openSpace)) {
	for _, network := range []string{"unix", "tcp"} {
		t.Run(network, func(t *testing.T) { test(t, openSpaceOn(t, network, opts)) })
	}
}

func openSpaceOn(t *testing.T, network string, opts ServeOptions) *openSpace {
	address := "localhost:0"
	if network == "unix" {
		dir, err := os.MkdirTemp("", "linda") // a test's own directory is too long for a socket
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = os.RemoveAll(dir) })
		address = filepath.Join(dir, "s")
	}
	listener, err := Listen(address)
	if err != nil {
		t.Fatal(err)
	}
	s := &openSpace{t, listener, make(chan string, 1<<16)}
	opts.Observe = func(e Event) { s.events <- e.String() }
	served := make(chan error)
	go func() { served <- second(Serve(t.Context(), listener, opts)) }()
	t.Cleanup(func() {
		if err := <-served; !errors.Is(err, context.Canceled) {
			t.Errorf("Serve gave %v", err)
		}
	})
	return s
}

func (s *openSpace) await(event string) {
	for <-s.events != event { // the test's timeout ends a wait in vain
	}
}

func (s *openSpace) client() *Client {
	c, err := Dial(s.t.Context(), s.listener.Addr().String(), "good")
	if err != nil {
		s.t.Fatal(err)
	}
	return c
}

// A rawClient speaks the protocol as its page describes it.
type rawClient struct {
	net.Conn
	t     *testing.T
	lines *bufio.Reader
}

func (s *openSpace) connect() rawClient {
	socket, err := net.Dial(s.listener.Addr().Network(), s.listener.Addr().String())
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = socket.Close() })
	return rawClient{socket, s.t, bufio.NewReader(socket)}
}

func (s *openSpace) raw(name string) rawClient {
	c := s.connect()
	c.say(`{"linda":1,"process":"`+name+`"}`, `{"answer":"ok","instance":"`+name+`#1"}`)
	return c
}

// say sends a line, and requires that the answer holds want, unless that is "".
func (c rawClient) say(line, want string) {
	c.t.Helper()
	_, _ = io.WriteString(c, line+"\n") // the server may hang up half way
	if want != "" {
		if got, err := c.lines.ReadString('\n'); !strings.Contains(got, want) {
			c.t.Errorf("%.80s: got %q, %v; want %s", line, got, err, want)
		}
	}
}

// keepsWorking puts a tuple that the lost client wanted, and takes it back.
func (s *openSpace) keepsWorking() {
	s.t.Helper()
	c := s.client()
	err := c.Out(s.t.Context(), Str("prize"))
	_, found, inpErr := c.Inp(s.t.Context(), Str("prize"))
	if err := errors.Join(err, inpErr, c.Close()); err != nil || !found {
		s.t.Errorf("found %v, %v", found, err)
	}
}

func TestTheProtocol(t *testing.T) {
	onBothSockets(t, ServeOptions{}, func(_ *testing.T, s *openSpace) {
		c := s.raw("p")
		c.say(`{"op":"out","tuple":["a",1]}`+"\r", `{"answer":"ok"}`)
		c.say(`{"op":"read","tuple":["a",{"formal":"int"}]}`, `{"answer":"got","tuple":["a",1]}`)
		c.say(`{"op":"inp","tuple":["b"]}`, `{"answer":"none"}`)
		c.say(`{"op":"out","tuple":[{"formal":"int"}]}`, `{"answer":"error","error":"field 1 of out is the formal`)
		c.say(`{"op":"eval","tuple":["w"]}`, "no command")
		c.say(`{"op":"cancel"}`, "")
		c.say(`{"op":"in","tuple":["b"]}`, "")
		c.say(`{"op":"cancel"}`, `{"answer":"cancel"}`)
		c.say(`{"op":"end"}`, `{"answer":"ok"}`)
		s.await("p#1 end")
	})
}

func TestAWaitingClientThatFailsLosesNothing(t *testing.T) {
	onBothSockets(t, ServeOptions{}, func(_ *testing.T, s *openSpace) {
		for i, fail := range []func(rawClient){
			func(c rawClient) { _ = c.Close() },
			func(c rawClient) { _, _ = io.WriteString(c, `{"op":"out","tuple":["prize"]}`); _ = c.Close() },
			func(c rawClient) { c.say("\x00\xff rubbish", "cancel"); c.say("", "not JSON") },
			func(c rawClient) { c.say(`{"op":"rd"}`, "cancel"); c.say("", "wanted out, in") },
			func(c rawClient) { c.say(`{"op":"in","tuple":[1]}`, "cancel"); c.say("", "still waited") },
			func(c rawClient) { c.say(strings.Repeat("[", 9<<20), "") },
			func(c rawClient) { c.say(`{"op":"out","tuple":`+strings.Repeat("[", 1<<20), "") },
			func(c rawClient) {
				c.say(`{"op":"out","tuple":[`+strings.Repeat("1,", 1<<16)+"1]}", "cancel")
				c.say("", "more fields than the limit")
			},
		} {
			name := fmt.Sprint("bad", i)
			c := s.raw(name)
			c.say(`{"op":"in","tuple":["prize"]}`, "")
			s.await(name + "#1 in('prize')")
			fail(c)
			s.await(name + "#1 crash")
			s.keepsWorking()
		}
	})
}

func TestAStringThatIsNotUnicodeIsRefused(t *testing.T) {
	s := openSpaceOn(t, "unix", ServeOptions{})
	c := s.raw("python")
	for _, text := range []string{`\udce9`, `\ud83d`, `\ud83dx`, `\ude00\ud83d`, "caf\xe9"} {
		for _, op := range []string{"out", "in", "eval"} {
			c.say(`{"op":"`+op+`","tuple":["`+text+`"]}`, "is not UTF-8 text")
		}
		s.connect().say(`{"linda":1,"process":"`+text+`"}`, "is not a process name")
	}
	c.say(`{"op":"out","tuple":["\ud83d\ude00\ufffd\\udce9"]}`, "ok")
	c.say(`{"op":"in","tuple":[{"formal":"str"}]}`, "😀\ufffd"+`\\udce9`)
}

func TestAnAnswerThatIsNeverReadGoesBack(t *testing.T) {
	s := openSpaceOn(t, "unix", ServeOptions{})
	good, bad := s.client(), s.raw("bad")
	bad.say(`{"op":"in","tuple":["prize"]}`, "")
	s.await("bad#1 in('prize')")
	err := errors.Join(good.Out(t.Context(), Str("prize")), bad.Close())
	s.await("bad#1 return ('prize')")
	if err := errors.Join(err, second(good.In(t.Context(), Str("prize"))), good.Close()); err != nil {
		t.Error(err)
	}
}

func TestClosingWhileATupleArrivesLosesNothing(t *testing.T) {
	onBothSockets(t, ServeOptions{}, func(t *testing.T, s *openSpace) {
		giver := s.client()
		for range 100 {
			leaver, took := s.client(), make(chan bool)
			go func() { took <- second(leaver.In(t.Context(), Str("prize"))) == nil }()
			s.await(leaver.Instance().String() + " in('prize')")
			closed := make(chan error)
			go func() { closed <- leaver.Close() }()
			err := errors.Join(giver.Out(t.Context(), Str("prize")), <-closed)
			_, left, inpErr := giver.Inp(t.Context(), Str("prize"))
			if taken := <-took; taken == left || errors.Join(err, inpErr) != nil {
				t.Fatalf("taken: %v; left: %v; %v, %v", taken, left, err, inpErr)
			}
		}
	})
}

func TestAClientThatSendsTooMuchStopsNoOne(t *testing.T) {
	onBothSockets(t, ServeOptions{Quota: 250}, func(t *testing.T, s *openSpace) {
		greedy := s.raw("greedy")
		greedy.say(`{"op":"out","tuple":[1]}`, "ok")
		greedy.say(`{"op":"out","tuple":[2]}`, "ok")
		greedy.say(`{"op":"out","tuple":[3]}`, "quota of 250 bytes")
		s.keepsWorking()
		greedy.say(`{"op":"in","tuple":[1]}`, "got")
		greedy.say(`{"op":"out","tuple":[3]}`, "ok")

		deaf := s.raw("deaf") // it never reads, so the space's writes to it soon block
		go deaf.say(strings.Repeat(`{"op":"readp","tuple":[2]}`+"\n", 10_000), "")
		s.await("deaf#1 got (2)")
		s.connect() // and this one never speaks
		s.keepsWorking()
		if err := deaf.Close(); err != nil {
			t.Error(err)
		}
	})
}

func TestBadGreetings(t *testing.T) {
	s := openSpaceOn(t, "tcp", ServeOptions{})
	for line, want := range map[string]string{
		"POST / HTTP/1.1":                            "not JSON: this character cannot stand here, at byte 1",
		`{"op":"out","tuple":[1]}`:                   "wanted a first line such as",
		`{"linda":1}`:                                "is not a process name",
		`{"linda":1,"process":"w","instance":"w#4"}`: "no instance",
	} {
		c := s.connect()
		c.say(line, want)
		if _, err := c.lines.ReadByte(); err == nil {
			t.Errorf("%s: the connection stays open", line)
		}
	}
}

// farListener claims an address that is not local, without opening one.
type farListener struct{ net.Listener }

func (farListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero, Port: 1} }
func (farListener) Close() error   { return nil }

func TestOnlyLocalAddresses(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0", "space.invalid:0", "space.sock", ""} {
		if _, err := Listen(address); err == nil || !strings.Contains(err.Error(), "is not local") {
			t.Errorf("%q: got %v", address, err)
		}
	}
	if _, err := Serve(t.Context(), farListener{}, ServeOptions{}); err == nil || !strings.Contains(err.Error(), "is not local") {
		t.Errorf("got %v", err)
	}
}

func TestAClientIsStoppedAndTimesOut(t *testing.T) {
	c := openSpaceOn(t, "unix", ServeOptions{Options: Options{Monitor: forbid("out(2)"), Stop: true}}).client()
	if err := timesOut(t.Context(), c); err != nil {
		t.Error(err)
	}
	for _, err := range []error{c.Out(t.Context(), Int(2)), c.Out(t.Context(), Int(3)), c.Close()} {
		if !errors.Is(err, ErrStopped) {
			t.Errorf("got %v", err)
		}
	}
}
