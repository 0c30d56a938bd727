//go:build interop

package e2e

import (
	"context"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk"
	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/skills/e2e/harness"
)

// startNginx runs the manual's configuration, with only its addresses and paths
// changed, and returns a client that reaches it.
func startNginx(t *testing.T, u *harness.User, first, second *harness.Service) *http.Client {
	donor := httptest.NewTLSServer(nil) // of a certificate, and of a client that trusts it
	donor.Close()
	key, keyErr := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	manual, manualErr := os.ReadFile(filepath.Join(harness.Root(), "docs", "operating.md"))
	_, config, _ := strings.Cut(string(manual), "```nginx\n")
	config, _, _ = strings.Cut(config, "```")

	dir := t.TempDir()
	socket := filepath.Join(dir, "s")
	for old, replacement := range map[string]string{
		"127.0.0.1:8081": strings.TrimPrefix(first.URL, "http://"),
		"127.0.0.1:8082": strings.TrimPrefix(second.URL, "http://"),
		"listen 443":     "listen unix:" + socket,
		"/etc/sigilo":    dir,
	} {
		if !strings.Contains(config, old) {
			t.Fatalf("the manual's configuration no longer has %q", old)
		}
		config = strings.ReplaceAll(config, old, replacement)
	}
	if err := errors.Join(keyErr, manualErr,
		os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(config), 0o600),
		os.WriteFile(filepath.Join(dir, "key.pem"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600),
		os.WriteFile(filepath.Join(dir, "cert.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}), 0o600),
	); err != nil {
		t.Fatal(err)
	}

	// Under this limit on the size of files, spooling a body would kill nginx.
	nginx := u.Command("sh", "-c", `ulimit -f 8 && PATH=$PATH:/usr/sbin exec nginx -e stderr -p "$0" -c nginx.conf -g 'daemon off; master_process off; pid pid;'`, dir)
	nginx.Stderr = t.Output()
	if err := nginx.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = nginx.Wait() }) // the test's end has killed it
	dial := func(context.Context, string, string) (net.Conn, error) { return net.Dial("unix", socket) }
	client := donor.Client()
	client.Transport.(*http.Transport).DialContext = dial
	harness.Eventually(t, "nginx listens", func() bool {
		conn, err := dial(t.Context(), "", "")
		return err == nil && conn.Close() == nil
	})
	return client
}

func TestInteropNginxStreams(t *testing.T) {
	operator := onSQLite(t)
	first, second := operator.Serve(), operator.Serve()
	user := first.User("clerk", api.ScopeRead)
	client := startNginx(t, user, first, second)
	reader, err := sdk.NewReader(&sdk.Options{URL: "https://127.0.0.1", Token: user.Getenv("SIGILO_TOKEN"), HTTPClient: client})
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()

	const line = "Paciente com CPF 529.982.247-25 retorna em trinta dias.\n"
	const lines = 100_000_000/len(line) + 1
	want := sha256.Sum256([]byte(strings.Repeat(strings.Replace(line, "529.982.247-25", "[CPF]", 1), lines)))
	got := sha256.New()
	report, err := reader.Mask(t.Context(), got, strings.NewReader(strings.Repeat(line, lines)), api.MaskOptions{})
	if err != nil || report.Counts[api.KindCPF].Valid != int64(lines) || [32]byte(got.Sum(nil)) != want {
		t.Errorf("100 MB through nginx gave another text, or %+v, %v", report, err)
	}
}
