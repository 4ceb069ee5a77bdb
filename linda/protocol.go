package linda

// This file has the lines that cross a socket, and its addresses. docs/linda-protocol.md defines them.

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"path/filepath"
	"strings"
)

const protocolVersion = 1

// A greeting is a client's first line.
type greeting struct {
	Linda   int      `json:"linda"`
	Process wireText `json:"process"`
	// Instance is LINDA_INSTANCE, for a process that the space started.
	Instance string `json:"instance,omitzero"`
}

type requestLine struct {
	Op    string `json:"op"`
	Tuple Tuple  `json:"tuple,omitzero"`
	Timed bool   `json:"timed,omitzero"`
}

type answerLine struct {
	Answer   string `json:"answer"`
	Tuple    Tuple  `json:"tuple,omitzero"`
	Instance string `json:"instance,omitzero"`
	Error    string `json:"error,omitzero"`
}

func (a answer) line() answerLine {
	switch {
	case errors.Is(a.err, ErrStopped):
		return answerLine{Answer: "stopped", Error: a.err.Error()}
	case errors.Is(a.err, ErrOver):
		return answerLine{Answer: "over", Error: a.err.Error()}
	case a.err != nil:
		return answerLine{Answer: "error", Error: a.err.Error()}
	case a.kind == Got:
		return answerLine{Answer: "got", Tuple: a.tuple.present()}
	case a.kind == 0:
		return answerLine{Answer: "ok"}
	}
	return answerLine{Answer: a.kind.String()}
}

func (l answerLine) answer() answer {
	switch l.Answer {
	case "ok":
		return answer{}
	case "got":
		return answer{kind: Got, tuple: l.Tuple}
	case "none":
		return answer{kind: None}
	case "cancel":
		return answer{kind: Cancel}
	case "stopped":
		return answer{err: ErrStopped}
	case "over":
		return answer{err: ErrOver}
	}
	return answer{err: fmt.Errorf("tuple space refuses: %s", l.Error)}
}

// resolve reads an address: the path of a Unix socket, which holds a slash, or HOST:PORT on loopback.
func resolve(address string) (network, target string, err error) {
	if strings.ContainsAny(address, `/\`) {
		return "unix", address, nil
	}
	host, port, err := net.SplitHostPort(address)
	if host == "localhost" {
		host = "127.0.0.1"
	}
	if ip, bad := netip.ParseAddr(host); err != nil || bad != nil || !ip.IsLoopback() {
		return "", "", fmt.Errorf("the address %q is not local: wanted a socket's path such as ./space.sock, or a loopback address such as 127.0.0.1:7400", address)
	}
	return "tcp", net.JoinHostPort(host, port), nil
}

// Listen opens a socket for [Serve]. The address is the path of a Unix socket, which must hold a
// slash, or HOST:PORT on loopback, where port 0 picks a free one.
func Listen(address string) (net.Listener, error) {
	network, target, err := resolve(address)
	if err != nil {
		return nil, err
	}
	return net.Listen(network, target)
}

// localAddress gives the address at which a process, in any directory, reaches a listener.
func localAddress(listening net.Addr) (string, error) {
	if listening.Network() == "unix" {
		return filepath.Abs(listening.String())
	}
	_, address, err := resolve(listening.String())
	return address, err
}
