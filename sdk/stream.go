package sdk

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptrace"
	"time"

	"example.com/sigilo.git/sdk/api"
)

// blockSize is how much of a stream moves at a time.
const blockSize = 128 << 10

// upload sends src, and returns the operation's result.
func upload[In, Out any](ctx context.Context, c *client, op api.Upload[In, Out], in In, src io.Reader) (Out, error) {
	ctx, dog := watch(ctx, c.opts.Timeout)
	defer dog.stop()

	var out Out
	err := c.sendStream(ctx, dog, op.Operation, in, src, func(resp *http.Response) error { return c.decode(ctx, resp, &out) })
	return out, err
}

// lines sends src, and calls each with every line of the reply as it comes.
func lines[In, Item, Out any](ctx context.Context, c *client, op api.Lines[In, Item, Out], in In, src io.Reader, each func(Item) error) (Out, error) {
	if each == nil {
		each = func(Item) error { return nil }
	}
	ctx, dog := watch(ctx, c.opts.Timeout)
	defer dog.stop()

	var out Out
	err := c.sendStream(ctx, dog, op.Operation, in, src, func(resp *http.Response) error {
		for decoder := json.NewDecoder(resp.Body); ; {
			var item Item
			if err := decoder.Decode(&item); err != nil {
				return c.endStream(ctx, resp, err, &out)
			}
			if err := dog.excuse(func() error { return each(item) }); err != nil {
				return err
			}
		}
	})
	return out, err
}

// filter sends src, and writes the reply to dst as it comes.
func filter[In, Out any](ctx context.Context, c *client, op api.Filter[In, Out], in In, dst io.Writer, src io.Reader) (Out, error) {
	ctx, dog := watch(ctx, c.opts.Timeout)
	defer dog.stop()

	var out Out
	err := c.sendStream(ctx, dog, op.Operation, in, src, func(resp *http.Response) error {
		for block := make([]byte, blockSize); ; {
			n, readErr := resp.Body.Read(block)
			if err := dog.excuse(func() error { _, err := dst.Write(block[:n]); return err }); err != nil {
				return err
			}
			if readErr != nil {
				return c.endStream(ctx, resp, readErr, &out)
			}
		}
	})
	return out, err
}

// sendStream sends src as the body, while read takes the reply. It is never
// retried, since src cannot be read twice.
func (c *client) sendStream(ctx context.Context, dog *watchdog, op *api.Operation, in any, src io.Reader, read func(*http.Response) error) error {
	// net/http waits for a Read of the body before it gives a request up, and
	// src may be idle for hours. A pipe between them can be closed at any time.
	body, pipe := io.Pipe()
	defer body.Close()
	trace := &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		go func() { awaitEnd(ctx, info.Conn); body.Close() }()
	}}
	req, err := c.newRequest(httptrace.WithClientTrace(ctx, trace), op, in)
	if err != nil {
		return err
	}
	go func() { pipe.CloseWithError(pump(dog, pipe, src)) }()

	// net/http reads less than a block at a time, and each read of the pipe
	// would wake the pump.
	req.Body, req.ContentLength = struct {
		io.Reader
		io.Closer
	}{bufio.NewReaderSize(body, blockSize), body}, -1
	req.Header.Set("Content-Type", "application/octet-stream")
	req.Header.Set("TE", "trailers")
	return c.send(op, req, read)
}

// awaitEnd returns when the call ends, or net/http has closed its connection.
// No hook tells of that, but a closed connection refuses a deadline.
func awaitEnd(ctx context.Context, conn net.Conn) {
	for !errors.Is(conn.SetReadDeadline(time.Time{}), net.ErrClosed) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// pump copies src to the request. If src fails, so does the whole call.
func pump(dog *watchdog, dst io.Writer, src io.Reader) error {
	for block := make([]byte, blockSize); ; {
		var n int
		readErr := dog.excuse(func() (err error) { n, err = src.Read(block); return err })
		if n > 0 {
			if _, err := dst.Write(block[:n]); err != nil {
				return err
			}
		}
		if readErr == io.EOF { //nolint:errorlint // a wrapped EOF is a failure
			return nil
		}
		if readErr != nil {
			if e, ok := errors.AsType[*fs.PathError](readErr); ok {
				readErr = e.Err // a file's name can be as private as its content
			}
			dog.cancel(api.Errorf(api.CodeUnreadable, "cannot read the input: %w", readErr))
			return readErr
		}
	}
}

// endStream judges a reply whose body ended with err. Only a result in the
// trailer proves that the stream was whole.
func (c *client) endStream(ctx context.Context, resp *http.Response, err error, out any) error {
	if err != io.EOF { //nolint:errorlint // a wrapped EOF is a broken connection
		return c.broken(ctx, err)
	}
	var problem api.Error
	if json.Unmarshal([]byte(resp.Trailer.Get(api.TrailerError)), &problem) == nil {
		return &problem
	}
	if json.Unmarshal([]byte(resp.Trailer.Get(api.TrailerResult)), out) != nil {
		return c.broken(ctx, errors.New("the stream was cut short, or a proxy dropped its trailer"))
	}
	return nil
}
