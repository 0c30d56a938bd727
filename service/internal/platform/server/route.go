package server

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/memory"
)

// Call routes an operation to the function that performs it.
func Call[In, Out any](s *Server, op api.Call[In, Out], do func(context.Context, In) (Out, error)) {
	route(s, op.Operation, func(ctx context.Context, c echo.Context, in In) error {
		out, err := do(ctx, in)
		if err != nil {
			return err
		}
		return reply(ctx, c, out)
	})
}

// Upload routes an operation that reads the request's body.
func Upload[In, Out any](s *Server, op api.Upload[In, Out], do func(context.Context, io.Reader, In) (Out, error)) {
	route(s, op.Operation, func(ctx context.Context, c echo.Context, in In) error {
		body := s.newUpload(ctx, c)
		out, err := do(ctx, body, in)
		if err != nil {
			return err
		}
		size, err := body.finish()
		if err != nil {
			return err
		}
		c.Response().Header().Set(api.HeaderReceived, size)
		body.startWriteTimeout()
		return reply(ctx, c, out)
	})
}

// Lines routes an operation that emits items while it reads the request's body.
func Lines[In, Item, Out any](s *Server, op api.Lines[In, Item, Out], do func(context.Context, io.Reader, In, func(Item) error) (Out, error)) {
	route(s, op.Operation, func(ctx context.Context, c echo.Context, in In) error {
		return s.stream(ctx, c, typeLines, func(dst io.Writer, src io.Reader) (any, error) {
			encoder := json.NewEncoder(dst)
			return do(ctx, src, in, func(item Item) error { return encoder.Encode(item) })
		})
	})
}

// Filter routes an operation that writes bytes while it reads the request's body.
func Filter[In, Out any](s *Server, op api.Filter[In, Out], do func(context.Context, io.Writer, io.Reader, In) (Out, error)) {
	route(s, op.Operation, func(ctx context.Context, c echo.Context, in In) error {
		return s.stream(ctx, c, typeBytes, func(dst io.Writer, src io.Reader) (any, error) { return do(ctx, dst, src, in) })
	})
}

var (
	textAfterField = regexp.MustCompile(`}[^/:]`)
	echoPath       = strings.NewReplacer(":", `\:`, "{", ":", "}", "")
)

// route is the one way in: who is asking, whether they may, and what for.
func route[In any](s *Server, op *api.Operation, handle func(context.Context, echo.Context, In) error) {
	if textAfterField.MatchString(op.Path) { // echo would take the rest for part of its name
		panic("server: in the path of " + op.Name + ", only / or : may follow a {field}")
	}
	s.operations = append(s.operations, op)
	s.echo.Add(op.Method, echoPath.Replace(op.Path), func(c echo.Context) error {
		c.Set(keyOperation, op.Name)
		who, err := s.authenticate(c)
		if err != nil {
			return err
		}
		if err := requireScopes(who, op.Scope); err != nil {
			return err
		}
		who.Operation, who.IdempotencyKey = op.Name, c.Request().Header.Get(api.HeaderIdempotencyKey)
		return s.withinLimits(c, op, who, func(ctx context.Context) error {
			setPathValues(c)
			in, err := api.ReadRequest[In](op, c.Request())
			if err != nil {
				return err
			}
			if scoped, ok := any(in).(api.Scoped); ok {
				if err := requireScopes(who, scoped.Scopes()...); err != nil {
					return err
				}
			}
			return handle(ctx, c, in)
		})
	})
}

// withinLimits runs a caller's request within the memory budget, the caller's
// allowance, and the life of the caller's token.
func (s *Server) withinLimits(c echo.Context, op *api.Operation, who caller.Caller, run func(context.Context) error) error {
	ctx, release := s.Memory.Open(caller.With(c.Request().Context(), who), who.Name)
	defer release()
	if err := memory.Reserve(ctx, entryCost(op, c.Request())); err != nil {
		return err
	}
	if s.Meter != nil {
		var done func()
		ctx, done = s.Meter(ctx)
		defer done()
	}
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	if op.Uploads && !s.embedded {
		go s.watchToken(ctx, bearer(c.Request()), end)
	}
	err := run(ctx)
	if cause := context.Cause(ctx); err != nil && api.CodeOf(cause) == api.CodeUnauthenticated {
		return cause
	}
	return err
}

// setPathValues undoes the escapes, which echo keeps whenever the URL has a raw path.
func setPathValues(c echo.Context) {
	for _, name := range c.ParamNames() {
		value := c.Param(name)
		if plain, err := url.PathUnescape(value); err == nil && c.Request().URL.RawPath != "" {
			value = plain
		}
		c.Request().SetPathValue(name, value)
	}
}

func requireScopes(who caller.Caller, scopes ...api.Scope) error {
	for _, scope := range scopes {
		if !slices.Contains(who.Scopes, scope) {
			return api.Errorf(api.CodeForbidden, "this needs the %s scope, which the caller's token or SIGILO_SCOPES leaves out; ask the operator for it", scope)
		}
	}
	return nil
}

func reply(ctx context.Context, c echo.Context, result any) error {
	switch result := result.(type) {
	case api.Empty:
		return c.NoContent(http.StatusNoContent)
	case api.Text:
		return c.Blob(http.StatusOK, typeText, []byte(result))
	}
	return replyJSON(ctx, c, http.StatusOK, typeJSON, result)
}

// replyJSON bypasses c.JSON, which takes an option from the query.
func replyJSON(ctx context.Context, c echo.Context, status int, contentType string, value any) error {
	data, err := json.Marshal(value)
	if err == nil && len(data) > requestCost { // a slow client would keep it in memory
		noWait, cancel := context.WithCancel(ctx)
		cancel() // the memory is in use already, so waiting for room would not help
		err = memory.Reserve(noWait, 2*int64(len(data)))
	}
	if err != nil {
		return err
	}
	return c.Blob(status, contentType, append(data, '\n'))
}
