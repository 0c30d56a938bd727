// Package server turns declared operations into HTTP routes. It sees to logins,
// scopes, limits, errors, logs and metrics, so that no operation can forget them.
// It knows nothing of the domain or of SQL. Start reading at route.go.
package server

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"runtime/debug"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/memory"
)

// Options say how a Server treats its callers.
type Options struct {
	Log *slog.Logger
	// Authenticate returns the caller who holds a bearer token, which may be empty.
	Authenticate func(ctx context.Context, token string) (caller.Caller, error)
	// Meter, if set, counts a request's look-ups against its caller's allowance, until done is called.
	Meter func(context.Context) (_ context.Context, done func())
	// Memory, if set, bounds what the requests in progress hold.
	Memory *memory.Budget
	// Ready returns why the service cannot take requests, or nil.
	Ready func(context.Context) error
}

// A Server is an http.Handler. [Call], [Upload], [Lines] and [Filter] add its
// routes; [Server.Listen] and [Server.ServeStdio] run it.
type Server struct {
	Options
	echo       *echo.Echo
	operations []*api.Operation
	metrics    *metrics      // nil until Listen
	stallLimit time.Duration // how long a stream's client may stand still; zero for ever
	embedded   bool          // it serves its parent, over pipes
}

// Keys of a request's echo.Context.
const (
	keyOperation = "operation"
	keyCaller    = "caller"
	keyUploading = "uploading" // set once an operation may have read the body
)

// New returns a Server with only the routes that need no token.
func New(opts Options) *Server {
	s := &Server{Options: opts, echo: echo.New()}
	s.echo.Use(s.observe)
	s.public("/healthz", func(c echo.Context) error { return c.String(http.StatusOK, "ok\n") })
	s.public("/readyz", s.ready)
	s.public("/openapi.json", s.openAPI)
	s.echo.RouteNotFound("/v1/*", func(c echo.Context) error {
		if _, err := s.authenticate(c); err != nil {
			return err
		}
		return echo.ErrNotFound
	})
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.echo.ServeHTTP(w, r) }

// public adds a route that needs no token.
func (s *Server) public(path string, handle echo.HandlerFunc) {
	s.echo.Match([]string{http.MethodGet, http.MethodHead}, path, func(c echo.Context) error {
		c.Set(keyOperation, path[1:])
		return handle(c)
	})
}

func (s *Server) ready(c echo.Context) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), 2*time.Second)
	defer cancel()
	if err := s.Ready(ctx); err != nil {
		s.Log.Warn("not ready", "error", err)
		return api.Errorf(api.CodeUnavailable, "not ready; the service's log says why")
	}
	return c.String(http.StatusOK, "ok\n")
}

// observe names, answers, counts and logs every request. It records the
// operation's name and never the URL, which is the caller's own text.
func (s *Server) observe(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		start, id := time.Now(), requestID()
		c.Set(keyOperation, "unknown")
		c.Set(keyCaller, "")
		c.Response().Header().Set(api.HeaderRequestID, id)
		c.Response().Header().Set("Cache-Control", "no-store")
		c.Response().Header().Set("X-Content-Type-Options", "nosniff")

		err := catchPanic(next, c)
		operation, outcome, level := c.Get(keyOperation).(string), "ok", slog.LevelInfo
		attrs := []any{"request_id", id, "operation", operation, "caller", c.Get(keyCaller)}
		if err != nil {
			p := newProblem(c.Request().Context(), err, id)
			outcome = string(p.Code)
			switch {
			case p.Code == api.CodeUnauthenticated:
				level, attrs = slog.LevelWarn, slices.Concat(attrs, origin(c.Request()), []any{"error", p.Detail})
			case p.Code == api.CodeInternal:
				level, attrs = slog.LevelError, append(attrs, "error", err)
			case p.Status >= 500:
				attrs = append(attrs, "error", err)
			}
			defer s.sendProblem(c, p) // last, since it may break the connection
		}
		took := time.Since(start)
		s.metrics.observe(operation, outcome, took)
		s.Log.Log(c.Request().Context(), level, "request", append(attrs, "outcome", outcome, "took", took.Round(time.Microsecond).String())...)
		return nil
	}
}

func catchPanic(handle echo.HandlerFunc, c echo.Context) (err error) {
	defer func() {
		if p := recover(); p != nil {
			// Only its type, since a panic's value may come from the request.
			err = fmt.Errorf("panic with a %T\n%s", p, debug.Stack())
		}
	}()
	return handle(c)
}

// requestID has only letters, so that it is never taken for personal data.
func requestID() string {
	id := make([]byte, 16)
	for i := range id {
		id[i] = 'a' + rand.N[byte](26)
	}
	return string(id)
}
