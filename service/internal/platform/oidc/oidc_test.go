package oidc

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"example.com/sigilo.git/sdk/api"
)

func TestScopesAsProvidersWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		`{"scope":"openid read write"}`:                "[read write]",
		`{"scope":["sigilo:write"]}`:                   "[write]",
		`{"scp":["read"]}`:                             "[read]",
		`{"scp":"sigilo.read","roles":["write"]}`:      "[read]",
		`{"scope":"","roles":["write"]}`:               "[]",
		`{"roles":["write"]}`:                          "[write]",
		`{"scope":"api://us/read api://others/write"}`: "[read]",
		`{"scope":"files.read read:all Write"}`:        "[]",
	} {
		var c claims
		if err := json.Unmarshal([]byte(text), &c); err != nil || fmt.Sprint(c.scopes("api://us")) != want {
			t.Errorf("%s: got %v, %v; want %s", text, c.scopes("api://us"), err, want)
		}
	}
}

func TestASubjectsName(t *testing.T) {
	for subject, want := range map[string]string{
		"248289761001": "oidc:248289761001", "f81d4fae-7dec-11d0-a765-001234567890": "oidc:f81d",
		"12345678901": "oidc-hash:", "gov|123.456.789-01": "oidc-hash:", "": "", "a\x00": "",
		"u12345678901": "oidc-hash:", "123456789012345": "oidc-hash:", "123 4567 8901 2345": "oidc-hash:", "123456789012345678901": "oidc:123",
	} {
		if name, err := actor(subject); !strings.HasPrefix(name, want) || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v", subject, name, err)
		}
	}
}

func TestAWithdrawnKeyIsDropped(t *testing.T) {
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	published := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "a", Algorithm: "ES256"}}}
	var current atomic.Pointer[oidctest.Server]
	current.Store(published)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { current.Load().ServeHTTP(w, r) }))
	defer server.Close()
	published.SetIssuer(server.URL)

	p, _ := New(server.URL, "us")
	token := oidctest.SignIDToken(key, "a", "ES256", fmt.Sprintf(`{"iss":%q,"aud":"us","sub":"a","exp":%d}`, server.URL, time.Now().Add(time.Hour).Unix()))
	_, err := p.Authenticate(t.Context(), token)
	if err != nil {
		t.Fatal(err)
	}
	current.Store(&oidctest.Server{})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	go p.RefreshKeys(ctx, slog.New(slog.DiscardHandler))
	for ; err == nil && ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		_, err = p.Authenticate(ctx, token)
	}
	if api.CodeOf(err) != api.CodeUnauthenticated {
		t.Errorf("got %v", err)
	}
}
