package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/skills/e2e/harness"
)

// viaProxy returns the user, behind Go's reverse proxy as it comes or as change
// leaves it.
func viaProxy(t *testing.T, user *harness.User, change func(*httputil.ReverseProxy, *url.URL)) *harness.User {
	target, _ := url.Parse(user.Service.URL)
	proxy := httputil.NewSingleHostReverseProxy(target)
	if change != nil {
		change(proxy, target)
	}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	return user.With("SIGILO_URL=" + server.URL)
}

// A sheet is a file to mask, scan and import.
type sheet struct {
	path, masked string
	rows         int
}

// writeSheet has 2,000 rows at most, and makes up its size with remarks.
func writeSheet(t *testing.T, user *harness.User, size int) sheet {
	s := sheet{path: filepath.Join(t.TempDir(), "sheet.csv"), rows: min(size/100, 2000)}
	const header, phrase = "Nome;CPF;Observações\n", "Retorno em trinta dias. "
	var text strings.Builder
	row := "Ana Sintética;%s;" + strings.Repeat(phrase, size/s.rows/len(phrase)) + "\n"
	for cpf := range strings.FieldsSeq(user.Must("sigilo", "generate", "cpf", "-n", fmt.Sprint(s.rows), "--seed", fmt.Sprint(size))) {
		fmt.Fprintf(&text, row, cpf)
	}
	s.masked = header + strings.Repeat(fmt.Sprintf(row, "[CPF]"), s.rows)
	if err := os.WriteFile(s.path, []byte(header+text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return s
}

// checkPrograms masks, scans and imports the sheet, with the CLI and the MCP server.
func (s sheet) checkPrograms(t *testing.T, user *harness.User) {
	t.Helper()
	if got := user.Must("sigilo", "mask", s.path); got != s.masked {
		t.Errorf("mask wrote %d lines of %d", strings.Count(got, "\n"), s.rows+1)
	}
	if got := strings.Count(user.Must("sigilo", "scan", s.path), "\tcpf\tvalid\n"); got != s.rows {
		t.Errorf("scan found %d of %d", got, s.rows)
	}
	s.checkTotals(t, user.Must("sigilo-mcp", "call", "import_patients", fmt.Sprintf(`{"path":%q}`, s.path)))
}

func (s sheet) checkTotals(t *testing.T, result string) {
	t.Helper()
	var got api.ImportTotals
	if err := json.Unmarshal([]byte(result), &got); err != nil || got.Created+got.Existing != s.rows || got.Rejected > 0 {
		t.Errorf("of %d rows, the import gave %s", s.rows, result)
	}
}

func TestStreamsAreWholeBehindAProxy(t *testing.T) {
	t.Parallel()
	user := onSQLite(t).Serve().User("clerk", api.ScopeRead, api.ScopeWrite)
	s := writeSheet(t, user, 4_000_000)
	for _, change := range []func(*httputil.ReverseProxy, *url.URL){
		nil,
		func(p *httputil.ReverseProxy, target *url.URL) { // this one adds no header
			*p = httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }}
		},
	} {
		proxied := viaProxy(t, user, change)
		s.checkPrograms(t, proxied)
		proxied.Must("sigilo", "doctor")
	}
}

// withHole loses some lines from the middle of a body.
func withHole(body io.ReadCloser) io.ReadCloser {
	data, _ := io.ReadAll(body)
	lines := strings.SplitAfter(string(data), "\n")
	if len(lines) > 20 {
		lines = append(lines[:10], lines[15:]...)
	}
	return io.NopCloser(strings.NewReader(strings.Join(lines, "")))
}

func TestAProxyThatLosesBytesIsAnError(t *testing.T) {
	t.Parallel()
	user := onSQLite(t).Serve().User("clerk", api.ScopeRead, api.ScopeWrite)
	s := writeSheet(t, user, 10_000)
	losesUpload := viaProxy(t, user, func(p *httputil.ReverseProxy, _ *url.URL) {
		direct := p.Director                 //nolint:staticcheck // it is what NewSingleHostReverseProxy sets
		p.Director = func(r *http.Request) { //nolint:staticcheck // as above
			direct(r)
			if r.ContentLength < 0 {
				r.Body = withHole(r.Body)
			}
		}
	})
	losesReply := viaProxy(t, user, func(p *httputil.ReverseProxy, _ *url.URL) {
		p.ModifyResponse = func(r *http.Response) error { r.Body = withHole(r.Body); return nil }
	})
	out := filepath.Join(t.TempDir(), "out.csv")
	both := [][]string{{"sigilo", "mask", s.path, "-o", out}, {"sigilo", "scan", s.path}, {"sigilo", "doctor"}}
	for proxied, commands := range map[*harness.User][][]string{
		losesReply:  both,
		losesUpload: append(both, []string{"sigilo", "count", s.path}, []string{"sigilo-mcp", "call", "import_patients", fmt.Sprintf(`{"path":%q}`, s.path)}),
	} {
		for _, command := range commands {
			if r := proxied.Run("", command[0], command[1:]...); r.Code != 3 || !strings.Contains(r.Stderr, "lost on the way") {
				t.Errorf("%v: exit %d, %s", command, r.Code, r.Stderr)
			}
		}
	}
	if _, err := os.Stat(out); err == nil {
		t.Error("mask kept a file with a hole in it")
	}
}
