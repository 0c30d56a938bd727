package server

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/labstack/echo/v4"

	"example.com/sigilo.git/sdk/api"
)

// Content types.
const (
	typeJSON    = "application/json"
	typeText    = "text/plain; charset=utf-8"
	typeLines   = "application/x-ndjson"
	typeBytes   = "application/octet-stream"
	typeProblem = "application/problem+json"
)

// maxResult keeps a stream's headers within the 4 KiB that nginx and net/http allow.
const maxResult = 3000

// A streamReply takes what an operation writes. There are two kinds: a [duplex]
// reply goes out while the upload comes in, and a [whole] one waits for its end.
type streamReply interface {
	io.WriteCloser
	// finish ends a reply that went well, with the headers that say so.
	finish(result http.Header) error
}

// resultHeaders are those that finish is given.
var resultHeaders = []string{api.TrailerResult, api.HeaderReceived, api.HeaderSent}

// stream runs an operation that reads the request's body and writes a reply.
func (s *Server) stream(ctx context.Context, c echo.Context, contentType string, do func(io.Writer, io.Reader) (any, error)) error {
	src := s.newUpload(ctx, c)
	var dst streamReply = &whole{client: src.client, request: c.Request(), contentType: contentType}
	if s.isDuplex(c.Request()) {
		// Without this, the first write would silently cut the body short.
		if err := src.control.EnableFullDuplex(); err != nil {
			return err
		}
		dst = &duplex{client: src.client, contentType: contentType}
	}
	defer src.startWriteTimeout() // for what net/http sends after we return
	defer dst.Close()

	counted := &counter{Writer: dst, traffic: &src.traffic}
	out, err := do(counted, src)
	if err != nil {
		return err
	}
	received, err := src.finish()
	if err != nil {
		return err
	}
	result, err := headerJSON(out)
	if err != nil {
		return err
	}
	if len(result) > maxResult {
		return api.Errorf(api.CodeInternal, "the operation ran, but its result is over the limit of %d bytes for a stream; report this as a bug", maxResult)
	}
	return dst.finish(http.Header{
		api.TrailerResult: {result}, api.HeaderReceived: {received}, api.HeaderSent: {strconv.FormatInt(counted.total, 10)},
	})
}

// isDuplex reports whether a reply may begin before its upload ends. Proxies
// then drop part of the upload, or stop sending it, and many clients deadlock.
func (s *Server) isDuplex(req *http.Request) bool {
	return s.embedded || strings.Contains(req.Header.Get("TE"), "trailers") && !behindProxy(req)
}

var proxyHeaders = []string{"Via", "Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip"}

func behindProxy(req *http.Request) bool {
	has := func(name string) bool { return req.Header.Values(name) != nil }
	lostKeepAlive := req.ProtoMajor == 1 && has(api.HeaderKeepAlive) && !has("Keep-Alive") // HTTP/2 never has it
	return !req.ProtoAtLeast(1, 1) || lostKeepAlive || slices.ContainsFunc(proxyHeaders, has)
}

// headerJSON writes only ASCII, since clients read a header as Latin-1.
func headerJSON(value any) (string, error) {
	data, err := json.Marshal(value)
	var text []byte
	for _, unit := range utf16.Encode([]rune(string(data))) {
		if unit <= '~' {
			text = append(text, byte(unit))
		} else {
			text = fmt.Appendf(text, `\u%04x`, unit)
		}
	}
	return string(text), err
}

// A counter measures a reply, and adds it to the traffic of its stream.
type counter struct {
	io.Writer
	traffic *traffic
	total   int64
}

func (c *counter) Write(p []byte) (int, error) {
	if err := c.traffic.add(len(p), false); err != nil {
		return 0, err
	}
	n, err := c.Writer.Write(p)
	c.total += int64(n)
	return n, err
}
