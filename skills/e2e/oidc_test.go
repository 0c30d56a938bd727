package e2e

import (
	"crypto"
	"crypto/hmac"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/skills/e2e/harness"
)

type object = map[string]any

// A provider is an OIDC provider on loopback. It signs with the standard library
// alone, so it shares no code with what checks its tokens.
type provider struct {
	*httptest.Server
	key  atomic.Pointer[rsa.PrivateKey]
	down atomic.Bool
}

var base64URL = base64.RawURLEncoding.EncodeToString

func newProvider(t *testing.T) *provider {
	p := &provider{}
	p.changeKey()
	p.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := object{"issuer": p.URL, "jwks_uri": p.URL + "/keys"}
		if r.URL.Path == "/keys" {
			reply = object{"keys": []object{{"kty": "RSA", "kid": p.keyID(), "n": base64URL(p.key.Load().N.Bytes()), "e": "AQAB"}}}
		}
		if p.down.Load() {
			w.WriteHeader(http.StatusBadGateway)
		} else {
			_ = json.NewEncoder(w).Encode(reply)
		}
	}))
	p.Start()
	t.Cleanup(p.Close)
	return p
}

func (p *provider) changeKey() {
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	p.key.Store(key)
}

func (p *provider) keyID() string { return base64URL(p.key.Load().N.Bytes()[:9]) }

// token returns a good token, but for the changes to its claims.
func (p *provider) token(algorithm string, changes object) string {
	claims := object{"iss": p.URL, "aud": []string{"portal", "registry"}, "sub": "maria", "scope": "openid read write", "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(claims, changes)
	header, _ := json.Marshal(object{"alg": algorithm, "typ": "at+jwt", "kid": p.keyID()})
	payload, _ := json.Marshal(claims)
	text := base64URL(header) + "." + base64URL(payload)
	var signature []byte
	switch sum := sha256.Sum256([]byte(text)); algorithm {
	case "RS256":
		signature, _ = rsa.SignPKCS1v15(nil, p.key.Load(), crypto.SHA256, sum[:])
	case "HS256":
		mac := hmac.New(sha256.New, p.key.Load().N.Bytes())
		mac.Write([]byte(text))
		signature = mac.Sum(nil)
	}
	return text + "." + base64URL(signature)
}

func TestOIDC(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	p.down.Store(true)
	service := harness.Embedded(t).With("SIGILO_OIDC_ISSUER="+p.URL, "SIGILO_OIDC_AUDIENCE=registry").Serve()
	ours := service.User("maria", api.ScopeRead)
	want := func(what, token string, status int) {
		t.Helper()
		if got, body := request(t, ours.With("SIGILO_TOKEN="+token), "GET /v1/health", ""); got != status {
			t.Errorf("%s: got %d %s, want %d", what, got, body, status)
		}
	}
	good := p.token("RS256", nil)
	want("with the provider down since the start", good, 503)
	want("our own token meanwhile", ours.Getenv("SIGILO_TOKEN"), 200)
	p.down.Store(false)
	harness.Eventually(t, "the provider's token works", func() bool { return ours.With("SIGILO_TOKEN="+good).Run("", "sigilo", "doctor").Code == 0 })

	ours.With("SIGILO_TOKEN="+good).Must("sigilo-mcp", "call", "register_patient", fulano)
	if audit := ours.Must("sigilo", "audit", "--json"); !strings.Contains(audit, `"oidc:maria"`) {
		t.Errorf("the audit: %s", audit)
	}
	want("a subject that is a CPF, which the harness must not find in the log", p.token("RS256", object{"sub": "52998224725"}), 200)
	want("with none of our scopes", p.token("RS256", object{"scope": "openid"}), 403)
	for what, token := range map[string]string{
		"expired":          p.token("RS256", object{"exp": time.Now().Add(-time.Second).Unix()}),
		"with no expiry":   p.token("RS256", object{"exp": nil}),
		"not yet valid":    p.token("RS256", object{"nbf": time.Now().Add(time.Hour).Unix()}),
		"unsigned":         p.token("none", nil),
		"signed by anyone": p.token("HS256", nil),
		"by another key":   newProvider(t).token("RS256", object{"iss": p.URL}),
		"another audience": p.token("RS256", object{"aud": "52998224725"}),
		"another issuer":   p.token("RS256", object{"iss": p.URL + "/other"}),
		"with no subject":  p.token("RS256", object{"sub": nil}),
	} {
		want(what, token, 401)
	}

	p.changeKey()
	fresh := p.token("RS256", nil)
	want("after a change of keys", fresh, 200)
	want("under the old key", good, 401)
	p.down.Store(true)
	want("under a known key, with the provider down", fresh, 200)
	want("under an unknown one", good, 503)
	if strings.Contains(service.Log(), "eyJ") {
		t.Errorf("a token is in the log:\n%s", service.Log())
	}
}

func TestWrongSettingsStopTheStart(t *testing.T) {
	t.Parallel()
	for settings, want := range map[string]string{
		"SIGILO_OIDC_ISSUER=http://127.0.0.1:1":                              "SIGILO_OIDC_AUDIENCE",
		"SIGILO_OIDC_AUDIENCE=registry":                                      "SIGILO_OIDC_ISSUER",
		"SIGILO_OIDC_ISSUER=ftp://127.0.0.1:1 SIGILO_OIDC_AUDIENCE=registry": "https",
		"SIGILO_MEMORY_MB=1GB":                                               "SIGILO_MEMORY_MB",
	} {
		r := harness.Embedded(t).With(strings.Fields(settings)...).Run("", "sigilod", "serve", "--listen", "127.0.0.1:0")
		if r.Code != 2 || !strings.Contains(r.Stderr, want) {
			t.Errorf("%s: %+v", settings, r)
		}
	}
}
