package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sigilo.git/sdk/api"
)

// A problem is an error as RFC 9457 spells it. Its type is the default,
// about:blank, so its title is the status's.
type problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	api.Error
}

// newProblem lets only an *api.Error speak to the caller. Any other error may
// quote SQL or stored data, and goes to the log alone.
func newProblem(ctx context.Context, err error, requestID string) problem {
	e, ok := errors.AsType[*api.Error](err)
	switch {
	case ok:
	case errors.Is(err, echo.ErrNotFound), errors.Is(err, echo.ErrMethodNotAllowed):
		e = api.Errorf(api.CodeUnknownOperation, "no such route; /openapi.json lists them, and a newer client may need a newer service")
	case ctx.Err() != nil:
		e = api.Errorf(api.CodeUnavailable, "the request was cancelled; send it again")
	default:
		e = api.Errorf(api.CodeInternal, "internal error; the service's log has the cause")
	}
	p := problem{Title: http.StatusText(e.Code.Status()), Status: e.Code.Status(), Error: *e}
	p.Layer, p.RequestID = "service", requestID
	return p
}

// sendProblem reports an error, however far the reply has got.
func (s *Server) sendProblem(c echo.Context, p problem) {
	request, header := c.Request(), c.Response().Header()
	client := s.client(request.Context(), c)
	tokenEnded := p.Code == api.CodeUnauthenticated && c.Get(keyUploading) != nil // so read no more of its upload
	switch duplex := s.isDuplex(request); {
	case !c.Response().Committed:
		if p.Code == api.CodeUnauthenticated {
			header.Set("WWW-Authenticate", "Bearer")
		}
		if p.RetryAfter > 0 {
			header.Set("Retry-After", strconv.Itoa(int(p.RetryAfter.Seconds())))
		}
		if tokenEnded || request.ContentLength < 0 || request.ContentLength > api.MaxBody {
			if !duplex && !tokenEnded {
				discardUpload(c, client)
			}
			header.Set("Connection", "close") // or net/http would wait for the rest
		}
		client.startWriteTimeout()
		_ = replyJSON(request.Context(), c, p.Status, typeProblem, p) // a failure here has no one left to tell

	case duplex && strings.Contains(request.Header.Get("TE"), "trailers"):
		// A client that has sent all of its body will use the connection again,
		// and net/http closes one with a body left unread.
		if !tokenEnded {
			_, _ = io.CopyN(io.Discard, request.Body, 16<<20)
		}
		text, _ := headerJSON(p) // only strings and a number
		header.Set(api.TrailerError, text)

	default:
		// The client would take a clean end for a whole result.
		panic(http.ErrAbortHandler)
	}
}

// discardUpload reads on, for a while. A client that sends everything before it
// reads would otherwise see a broken connection, and not why it was refused.
func discardUpload(c echo.Context, client client) {
	if c.Get(keyUploading) == nil && c.Request().Header.Get("Expect") != "" {
		return // it has not begun, and reading would tell it to
	}
	_ = client.control.SetReadDeadline(time.Now().Add(bodyTimeout)) // if the connection is gone, Read says so
	_, _ = io.Copy(io.Discard, c.Request().Body)
}
