package sdk

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/sigilo.git/sdk/api"
)

func TestErrors(t *testing.T) {
	for name, c := range map[string]struct {
		status int
		body   string
		want   api.Code
	}{
		"a problem":                  {409, `{"code":"conflict","detail":"no"}`, api.CodeConflict},
		"a stranger's 404":           {404, "<h1>secret</h1>", api.CodeUnknownOperation},
		"a stranger's 200":           {200, "<h1>secret</h1>", api.CodeUnknownOperation},
		"a redirect":                 {302, "", api.CodeUnknownOperation},
		"a proxy's 401":              {401, "secret", api.CodeUnauthenticated},
		"503, and no leave to retry": {503, "secret", api.CodeUnavailable},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int32
			client := serve(t, Options{}, func(w http.ResponseWriter, _ *http.Request) {
				requests.Add(1)
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(c.status)
				fmt.Fprint(w, c.body)
			})
			_, err := call(t.Context(), client, once, input{ID: "secret"})
			if api.CodeOf(err) != c.want || strings.Contains(err.Error(), "secret") || requests.Load() != 1 {
				t.Errorf("got %v after %d requests, want %s after one", err, requests.Load(), c.want)
			}
		})
	}
}
