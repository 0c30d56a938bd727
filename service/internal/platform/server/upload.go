package server

import (
	"context"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sigilo.git/sdk/api"
)

// A client is the other end of a long request. It has no time limit as long as
// it keeps moving.
type client struct {
	ctx        context.Context
	reply      *echo.Response
	control    *http.ResponseController
	stallLimit time.Duration // how long it may stand still; zero for ever
}

func (s *Server) client(ctx context.Context, c echo.Context) client {
	return client{ctx, c.Response(), http.NewResponseController(c.Response().Writer), s.stallLimit}
}

// startWriteTimeout gives the client stallLimit, from now, to take the reply.
func (c client) startWriteTimeout() {
	if c.stallLimit > 0 {
		_ = c.control.SetWriteDeadline(time.Now().Add(c.stallLimit)) // if the connection is gone, Write says so
	}
}

// stopWriteTimeout is needed between writes: in HTTP/2, a write deadline would also
// cut off an operation that is busy and has nothing to say.
func (c client) stopWriteTimeout() {
	if c.stallLimit > 0 {
		_ = c.control.SetWriteDeadline(time.Time{})
	}
}

// transfer runs one read or write, and breaks it off if the client stalls or the
// request ends.
func (c client) transfer(p []byte, readOrWrite func([]byte) (int, error), setDeadline func(time.Time) error) (int, error) {
	if c.stallLimit == 0 {
		return readOrWrite(p)
	}
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	_ = setDeadline(time.Now().Add(c.stallLimit)) // if the connection is gone, readOrWrite says so
	brokenOff := make(chan error, 1)
	stop := context.AfterFunc(c.ctx, func() { brokenOff <- setDeadline(time.Now()) })
	n, err := readOrWrite(p)
	if !stop() {
		<-brokenOff // the connection must not be touched once the request is over
	}
	return n, err
}

// Write adds to the reply.
func (c client) Write(p []byte) (int, error) {
	defer c.stopWriteTimeout()
	n, err := c.transfer(p, c.reply.Write, c.control.SetWriteDeadline)
	if err != nil {
		return n, api.Errorf(api.CodeUnavailable, "the caller stopped reading the reply: %w", err)
	}
	return n, nil
}

// An upload is a request's body of any size.
type upload struct {
	client
	body    io.Reader
	size    int64 // so far
	ended   bool
	traffic traffic
}

func (s *Server) newUpload(ctx context.Context, c echo.Context) *upload {
	u := &upload{client: s.client(ctx, c), body: c.Request().Body, traffic: traffic{ctx: ctx}}
	u.stopWriteTimeout()
	c.Set(keyUploading, true)
	return u
}

func (u *upload) Read(p []byte) (int, error) {
	if u.ended {
		return 0, io.EOF
	}
	n, err := u.transfer(p, u.body.Read, u.control.SetReadDeadline)
	ended := err == io.EOF //nolint:errorlint // a wrapped EOF is a broken connection
	if err := u.traffic.add(n, ended); err != nil {
		return 0, err
	}
	u.size, u.ended = u.size+int64(n), ended
	if err != nil && !u.ended {
		// The cause is hidden, or a reader might take an unexpected EOF for the end.
		return n, api.Errorf(api.CodeUnavailable, "the request's body broke off or stalled; send it again")
	}
	return n, err
}

// finish reads whatever the operation had no use for, and returns the size of it all.
func (u *upload) finish() (size string, err error) {
	_, err = io.Copy(io.Discard, u)
	return strconv.FormatInt(u.size, 10), err
}
