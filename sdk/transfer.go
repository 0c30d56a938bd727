package sdk

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"example.com/sigilo.git/sdk/api"
)

// maxWait is how long a reply may take to begin while the service is alive.
const maxWait = time.Hour

// blocks spares a batch of small files from allocating more than it sends.
var blocks = sync.Pool{New: func() any { return new([blockSize]byte) }}

// A transfer is one call whose body is the caller's own bytes.
type transfer struct {
	*client
	ctx  context.Context
	idle *idleTimer

	sent     atomic.Int64 // the size of the input once all of it is read; until then -1
	received int64        // of the reply, so far
}

func (c *client) newTransfer(ctx context.Context) *transfer {
	t := &transfer{client: c}
	t.ctx, t.idle = withIdleTimer(ctx, c.opts.Timeout)
	t.sent.Store(-1)
	return t
}

// send sends src as the body, while read takes the reply. The service chooses
// whether that comes during the upload or after it.
//
// A busy service may ask to be tried again, before any of the reply. That is done,
// for as long as the timeout, if the operation only reads and src can be rewound.
func (t *transfer) send(op *api.Operation, in any, src io.Reader, read func(*http.Response) error) error {
	file, rewinds := src.(io.Seeker)
	var origin int64
	if rewinds {
		var err error
		origin, err = file.Seek(0, io.SeekCurrent)
		rewinds = err == nil && op.Scope != api.ScopeWrite
	}
	for giveUp := time.Now().Add(t.opts.Timeout); ; t.sent.Store(-1) {
		pumped, replied := make(chan struct{}), false
		err := t.attempt(op, in, src, pumped, func(resp *http.Response) error { replied = true; return read(resp) })
		busy, _ := errors.AsType[*api.Error](err)
		if !rewinds || replied || busy == nil || busy.RetryAfter == 0 || time.Until(giveUp) < busy.RetryAfter {
			return err
		}
		_ = t.idle.pause(func() error { return sleep(t.ctx, busy.RetryAfter+rand.N(busy.RetryAfter)) }) // the next attempt reports it
		select {
		case <-pumped:
		case <-t.ctx.Done():
			return t.broken(t.ctx, err)
		}
		if _, failed := file.Seek(origin, io.SeekStart); failed != nil {
			return err
		}
	}
}

// attempt makes one request, and closes pumped once it reads src no more.
func (t *transfer) attempt(op *api.Operation, in any, src io.Reader, pumped chan<- struct{}, read func(*http.Response) error) error {
	// net/http waits for a Read of the body before it gives a request up, and
	// src may be idle for hours. A pipe between them can be closed at any time.
	body, pipe := io.Pipe()
	defer body.Close()
	req, err := op.NewRequest(onHangUp(t.ctx, func() { body.Close() }), t.opts.URL, in)
	if err != nil {
		return fromSDK(err)
	}
	go func() { pipe.CloseWithError(t.pump(pipe, src)); close(pumped) }()

	// net/http reads less than a block at a time, and each read of the pipe
	// would wake the pump.
	req.Body, req.GetBody, req.ContentLength = readCloser{bufio.NewReaderSize(body, blockSize), body}, nil, -1
	req.Header.Set("Content-Type", "application/octet-stream")
	req.Header.Set("TE", "trailers")
	req.Header.Set("Keep-Alive", "timeout=60")
	req.Header.Set(api.HeaderKeepAlive, "1")

	if t.embedded == nil {
		start := time.Now()
		t.idle.extendWhile(func() bool { return time.Since(start) < maxWait && t.serviceIsAlive() })
	}
	return t.client.send(op, req, func(resp *http.Response) error {
		t.idle.extendWhile(nil) // the reply has begun, so silence counts again
		resp.Body = readCloser{counter{resp.Body, &t.received}, resp.Body}
		return read(resp)
	})
}

// extendWhile has the timer start again, in place of cancelling, each time that
// alive returns true. A nil alive ends that.
func (t *idleTimer) extendWhile(alive func() bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.alive = alive
}

// serviceIsAlive tells a long job from a dead service. Behind a proxy, nothing
// of the reply comes until the job is done.
func (t *transfer) serviceIsAlive() bool {
	ctx, cancel := context.WithTimeout(t.ctx, t.opts.Timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, t.opts.URL+"/healthz", nil)
	if err != nil {
		return false
	}
	resp, err := t.opts.HTTPClient.Do(req)
	if err != nil {
		return false
	}
	resp.Body.Close()
	return resp.StatusCode < http.StatusInternalServerError // a proxy may hide the path, but then it has its own timeout
}

// pump copies src to the request. If src fails, so does the whole call.
func (t *transfer) pump(dst io.Writer, src io.Reader) error {
	block := blocks.Get().(*[blockSize]byte)
	defer blocks.Put(block)
	for size := int64(0); ; {
		var n int
		readErr := t.idle.pause(func() (err error) { n, err = src.Read(block[:]); return err })
		size += int64(n)
		if n > 0 {
			if _, err := dst.Write(block[:n]); err != nil {
				return err
			}
		}
		if readErr == io.EOF { //nolint:errorlint // a wrapped EOF is a failure
			t.sent.Store(size)
			return nil
		}
		if readErr != nil {
			t.idle.cancel(api.Errorf(api.CodeUnreadable, "cannot read the input: %w", api.WithoutPath(readErr)))
			return readErr
		}
	}
}

// end judges a stream whose reply ended with err. Only a result and matching
// counts prove that it was whole.
func (t *transfer) end(resp *http.Response, err error, out any) error {
	if err != io.EOF { //nolint:errorlint // a wrapped EOF is a broken connection
		return t.broken(t.ctx, err)
	}
	var problem api.Error
	if json.Unmarshal([]byte(resp.Trailer.Get(api.TrailerError)), &problem) == nil {
		return &problem
	}
	if json.Unmarshal([]byte(trailerOrHeader(resp, api.TrailerResult)), out) != nil {
		return t.broken(t.ctx, errors.New("the stream was cut short, or a proxy dropped its trailer"))
	}
	return t.checkCounts(resp)
}

// checkCounts passes a reply that has none, as an older service's or another API's.
func (t *transfer) checkCounts(resp *http.Response) error {
	differs := func(name string, ours int64) bool {
		theirs := trailerOrHeader(resp, name)
		return theirs != "" && theirs != strconv.FormatInt(ours, 10)
	}
	const remedy = "on the way; check the proxy before the service"
	switch {
	case differs(api.HeaderReceived, t.sent.Load()):
		return fromSDK(api.Errorf(api.CodeUnavailable, "some of the upload was lost "+remedy))
	case differs(api.HeaderSent, t.received):
		return fromSDK(api.Errorf(api.CodeUnavailable, "some of the reply was lost "+remedy))
	}
	return nil
}

func trailerOrHeader(resp *http.Response, name string) string {
	return cmp.Or(resp.Trailer.Get(name), resp.Header.Get(name))
}

type readCloser struct {
	io.Reader
	io.Closer
}

type counter struct {
	io.Reader
	total *int64
}

func (c counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	*c.total += int64(n)
	return n, err
}
