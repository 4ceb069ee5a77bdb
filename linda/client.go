package linda

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
)

// A Client is a [Space] that is served over a socket.
type Client struct {
	Space
	link *connection
	id   Instance
}

// Dial joins the tuple space at an address (see [Listen]) as a new instance of the named process.
// The instance ends with [Client.Close]. If the connection is lost first, it has crashed.
func Dial(ctx context.Context, address, process string) (*Client, error) {
	return dial(ctx, address, greeting{Process: wireText(process)})
}

func dial(ctx context.Context, address string, hello greeting) (*Client, error) {
	if err := checkName(string(hello.Process)); err != nil {
		return nil, err
	}
	network, target, err := resolve(address)
	if err != nil {
		return nil, err
	}
	socket, err := new(net.Dialer).DialContext(ctx, network, target)
	if err != nil {
		return nil, err
	}
	c := &connection{socket: socket, lines: lineScanner(socket), encoder: json.NewEncoder(socket), turn: make(chan struct{}, 1)}
	c.closing, c.beginClosing = context.WithCancel(context.Background())
	interrupt := context.AfterFunc(ctx, c.drop)
	hello.Linda = protocolVersion
	var welcome answerLine
	if err = c.encoder.Encode(hello); err == nil {
		welcome, err = c.receive()
	}
	if !interrupt() {
		err = context.Cause(ctx)
	}
	id, badName := parseInstance(welcome.Instance)
	if err = cmp.Or(err, welcome.answer().err, badName); err != nil {
		c.drop()
		return nil, err
	}
	return &Client{Space: handle{c}, link: c, id: id}, nil
}

// Instance gives the name that the space has for this client.
func (c *Client) Instance() Instance { return c.id }

// Close ends the instance. A request that still waits fails, or gives its tuple if that came first.
func (c *Client) Close() error {
	defer c.link.drop()
	c.link.beginClosing()
	c.link.turn <- struct{}{}
	defer func() { <-c.link.turn }()
	return c.link.roundTrip(context.Background(), requestLine{Op: End.String()}).err
}

type connection struct {
	socket  net.Conn
	turn    chan struct{} // held from a request to its answer
	lines   *bufio.Scanner
	encoder *json.Encoder
	final   error // why there can be no more requests

	closing      context.Context // done once Close is called
	beginClosing context.CancelFunc
}

func (c *connection) drop() { _ = c.socket.Close() } // nothing is buffered, so nothing can be lost

func (c *connection) exchange(ctx context.Context, kind Kind, t Tuple) answer {
	if !takeTurn(ctx, c.turn) {
		return answer{err: context.Cause(ctx)}
	}
	defer func() { <-c.turn }()
	request := requestLine{Op: kind.String(), Tuple: t.present()}
	if !kind.waits() {
		return c.roundTrip(context.Background(), request) // there is nothing to cancel
	}
	request.Timed = hasDeadline(ctx)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.closing, cancel)()
	a := c.roundTrip(ctx, request)
	if a.kind == Cancel && c.closing.Err() != nil {
		return answer{err: errEnded}
	}
	return a
}

// roundTrip waits for the answer even when ctx is done, since the answer may be a tuple.
func (c *connection) roundTrip(ctx context.Context, request requestLine) answer {
	if c.final != nil {
		return answer{err: c.final}
	}
	// If the write fails, the space's last line may still say why.
	unsent := c.encoder.Encode(request)
	if unsent == nil && ctx.Done() != nil {
		sent := make(chan struct{})
		stop := context.AfterFunc(ctx, func() {
			_ = c.encoder.Encode(requestLine{Op: Cancel.String()}) // if it fails, so does the read
			close(sent)
		})
		defer func() {
			if !stop() {
				<-sent // or it could cancel the next request
			}
		}()
	}
	line, err := c.receive()
	if err != nil {
		c.final = cmp.Or(unsent, err)
		c.drop()
		return answer{err: c.final}
	}
	a := line.answer()
	if line.Answer == "stopped" || line.Answer == "over" {
		c.final = a.err
	}
	return a
}

func (c *connection) receive() (answerLine, error) {
	if !c.lines.Scan() {
		return answerLine{}, fmt.Errorf("lost tuple space: %w", cmp.Or(c.lines.Err(), io.ErrUnexpectedEOF))
	}
	return decodeLine[answerLine](c.lines.Bytes())
}
