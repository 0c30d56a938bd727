package server

import (
	"context"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
)

func bearer(req *http.Request) string {
	scheme, token, _ := strings.Cut(req.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

func (s *Server) authenticate(c echo.Context) (caller.Caller, error) {
	who, err := s.Authenticate(c.Request().Context(), bearer(c.Request()))
	c.Set(keyCaller, who.Name)
	who.Remote = !s.embedded
	return who, err
}

// watchToken ends a stream's context once its token is revoked or has expired.
// A failure to check is no refusal, so a stream outlasts a restart of the database.
func (s *Server) watchToken(ctx context.Context, token string, end context.CancelCauseFunc) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(tokenRecheck):
		}
		if _, err := s.Authenticate(ctx, token); api.CodeOf(err) == api.CodeUnauthenticated {
			end(err)
		}
	}
}

// origin returns where a request came from, for the log. Anyone can write
// X-Forwarded-For, so it is shown apart, and only if it is an address.
func origin(req *http.Request) []any {
	attrs := []any{"address", req.RemoteAddr}
	hops := strings.Split(strings.Join(req.Header.Values("X-Forwarded-For"), ","), ",")
	if last, err := netip.ParseAddr(strings.TrimSpace(hops[len(hops)-1])); err == nil {
		attrs = append(attrs, "forwarded_for", last.WithZone("").String())
	}
	return attrs
}
