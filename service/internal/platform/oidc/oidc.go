// Package oidc checks the access tokens of an OpenID Connect provider, which must
// be signed JWTs. The library checks their signature, issuer, audience and time.
// Its errors about a token quote claims, so none of them is passed on.
package oidc

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	library "github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/sync/singleflight"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
)

const (
	refreshInterval = 5 * time.Minute        // so a withdrawn key is trusted this long at most
	requestDelay    = 200 * time.Millisecond // before each request to the provider
	requestTimeout  = 5 * time.Second
)

// A Provider is the one issuer whose tokens the service accepts.
type Provider struct {
	issuer, audience string
	verifier         atomic.Pointer[library.IDTokenVerifier] // nil until the provider has answered
	discovery        singleflight.Group
}

// New checks the settings, and contacts nothing.
func New(issuer, audience string) (*Provider, error) {
	u, err := url.Parse(issuer)
	if err != nil || u.Host == "" || u.User != nil || !isHTTPSOrLoopback(u) {
		return nil, api.Errorf(api.CodeInvalid, "SIGILO_OIDC_ISSUER must be the https URL that the provider's tokens have as iss; plain http is only for loopback")
	}
	if audience == "" {
		return nil, api.Errorf(api.CodeInvalid, "SIGILO_OIDC_AUDIENCE is not set; give the aud that the provider puts in tokens for this service")
	}
	return &Provider{issuer: issuer, audience: audience}, nil
}

// Authenticate returns the caller who holds an access token.
func (p *Provider) Authenticate(ctx context.Context, secret string) (caller.Caller, error) {
	token, err := p.verify(ctx, secret)
	if err != nil {
		return caller.Caller{}, err
	}
	var c claims
	if token.Claims(&c) != nil {
		return caller.Caller{}, badToken("has scopes that are neither a text nor a list of texts; correct that at the provider")
	}
	name, err := actor(token.Subject)
	return caller.Caller{Name: name, Scopes: c.scopes(p.audience)}, err
}

// RefreshKeys fetches the provider's keys now and then, until ctx ends, so that a
// withdrawn key stops working. The library fetches them only for a token whose key it
// lacks, so it is shown such a token.
func (p *Provider) RefreshKeys(ctx context.Context, log *slog.Logger) {
	unknownKey := base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"RS256","kid":"unknown"}`)) + ".e30.AA"
	for {
		if _, err := p.verify(ctx, unknownKey); api.CodeOf(err) == api.CodeUnavailable && ctx.Err() == nil {
			log.Warn("cannot fetch the OIDC provider's keys", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(refreshInterval):
		}
	}
}

func (p *Provider) verify(ctx context.Context, secret string) (*library.IDToken, error) {
	verifier, err := p.discover(ctx)
	if err != nil {
		return nil, unreachable(err)
	}
	token, err := verifier.Verify(ctx, secret)
	switch _, expired := errors.AsType[*library.TokenExpiredError](err); {
	case err == nil:
		return token, nil
	case expired:
		return nil, badToken("has expired; get a new one from the provider")
	case strings.HasPrefix(err.Error(), "failed to verify signature: fetching keys"): // it has no type
		return nil, unreachable(err)
	}
	return nil, badToken(fmt.Sprintf("is not yet valid, or is not one that %s signed for the audience %s; get one that is", p.issuer, p.audience))
}

// discover asks the provider where its keys are, until it has once answered.
func (p *Provider) discover(ctx context.Context) (*library.IDTokenVerifier, error) {
	if verifier := p.verifier.Load(); verifier != nil {
		return verifier, nil
	}
	_, err, _ := p.discovery.Do("", func() (any, error) {
		client := &http.Client{Transport: slowTransport{}, Timeout: requestTimeout}
		provider, err := library.NewProvider(library.ClientContext(context.WithoutCancel(ctx), client), p.issuer)
		if err == nil {
			p.verifier.CompareAndSwap(nil, provider.Verifier(&library.Config{
				ClientID:             p.audience,
				SupportedSigningAlgs: strings.Fields("RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA"), // discovery lists only those of ID tokens
			}))
		}
		return nil, err
	})
	return p.verifier.Load(), err
}

func badToken(why string) error {
	return api.Errorf(api.CodeUnauthenticated, "the access token %s", why)
}

func unreachable(err error) error {
	return api.Errorf(api.CodeUnavailable, "cannot get the OIDC provider's keys (%.200q); try again, or have the operator check it and SIGILO_OIDC_ISSUER", err.Error())
}

// A slowTransport carries requests to the provider. They go one at a time, so with a
// pause before each, forged tokens cannot make the service flood it.
type slowTransport struct{}

func (slowTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if !isHTTPSOrLoopback(req.URL) {
		return nil, errors.New("keys must come over https")
	}
	time.Sleep(requestDelay)
	return http.DefaultTransport.RoundTrip(req)
}

func isHTTPSOrLoopback(u *url.URL) bool {
	return u.Scheme == "https" || u.Scheme == "http" && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}
