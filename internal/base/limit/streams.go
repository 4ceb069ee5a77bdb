package limit

import (
	"context"
	"errors"
	"io"
	"os"
	"time"
)

// Reader gives a reader of a file. If that is a pipe, a read ends with the error of ctx once that is done.
func Reader(ctx context.Context, f *os.File) io.Reader { return reader{ctx, f} }

type reader struct {
	ctx  context.Context
	file *os.File
}

func (r reader) Read(text []byte) (int, error) {
	defer context.AfterFunc(r.ctx, func() { _ = r.file.SetReadDeadline(time.Now()) })() // a file without deadlines does not wait
	n, err := r.file.Read(text)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = r.ctx.Err()
	}
	return n, err
}

// Writer gives a writer that fails once ctx is done.
func Writer(ctx context.Context, w io.Writer) io.Writer { return writer{ctx, w} }

type writer struct {
	ctx context.Context
	io.Writer
}

func (w writer) Write(text []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(text)
}
