package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
)

// Options configure a login.
type Options struct {
	// ClientID and ClientSecret are for an authorization server that does not
	// let clients register themselves.
	ClientID, ClientSecret string
	Port                   int // of the redirect on loopback; zero picks one
	// Scopes, if any, are asked for in place of those that the server suggests.
	Scopes []string
	// Visit sends the user to the page where they log in. It must not block.
	Visit func(url string)
}

// Login runs the authorization code flow for an expanded entry, and stores its tokens.
func Login(ctx context.Context, server config.Server, opts Options) error {
	path, err := pathOf(server.URL)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(opts.Port)))
	if err != nil {
		return err
	}
	defer listener.Close()
	redirect := "http://" + listener.Addr().String() + "/callback"

	g := &grant{Version: formatVersion}
	last, _ := load(path) // One that cannot be read is about to be replaced.
	flow := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL: redirect, RequestRefreshToken: true,
		ScopeFilter:           func(suggested []string) []string { return chooseScopes(opts.Scopes, suggested, last) },
		AcceptUnadvertisedIss: true, // It is still compared with the issuer.
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "toolfold", RedirectURIs: []string{redirect}, TokenEndpointAuthMethod: "none",
			GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
		}},
		AuthorizationCodeFetcher: func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			page, err := url.Parse(args.URL)
			if err != nil || page.Scheme != "https" && page.Scheme != "http" {
				return nil, errors.New("its login page is not a web address")
			}
			g.Resource, g.Scopes = page.Query().Get("resource"), strings.Fields(page.Query().Get("scope"))
			opts.Visit(page.String())
			return awaitCode(ctx, listener, page.Query().Get("state"))
		},
		NewTokenSource: func(_ context.Context, c *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			g.ClientID, g.ClientSecret, g.Token = c.ClientID, c.ClientSecret, token
			g.TokenURL, g.AuthStyle = c.Endpoint.TokenURL, c.Endpoint.AuthStyle
			return oauth2.StaticTokenSource(token), nil
		},
	}
	if opts.ClientID != "" {
		flow.PreregisteredClient = &oauthex.ClientCredentials{ClientID: opts.ClientID}
		if opts.ClientSecret != "" {
			flow.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: opts.ClientSecret}
		}
	}
	handler, err := auth.NewAuthorizationCodeHandler(flow)
	if err != nil {
		return err
	}

	req, resp, err := requestChallenge(ctx, server)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	resource, metadata, err := findResource(ctx, req.URL, resp)
	if err != nil {
		return err
	}
	if resource != nil {
		req.URL = resource
		resp.Header["Www-Authenticate"] = slices.Insert(resp.Header.Values("WWW-Authenticate"), 0, fmt.Sprintf("Bearer resource_metadata=%q", metadata))
	}
	err = handler.Authorize(ctx, req, resp)
	switch {
	case err == nil && g.Token != nil:
		return g.save(path)
	case resp.StatusCode != http.StatusUnauthorized && g.Resource == "":
		return fmt.Errorf("it offers no login: without a token it answers %s", resp.Status)
	case err != nil && strings.Contains(err.Error(), "no configured client registration"):
		return errors.New("it does not let clients register themselves: register one with the provider, and pass --client-id and --port")
	}
	return err
}

// chooseScopes keeps what the last login had, and adds what calls have since
// been refused for, unless the user has chosen.
func chooseScopes(chosen, suggested []string, last *grant) []string {
	if len(chosen) > 0 {
		return chosen
	}
	if last != nil && len(last.Scopes)+len(last.Lacking) > 0 {
		suggested = slices.Concat(last.Scopes, last.Lacking)
	}
	return slices.Compact(slices.Sorted(slices.Values(suggested)))
}

// requestChallenge makes a request without a token, whose refusal says where to get one.
func requestChallenge(ctx context.Context, server config.Server) (*http.Request, *http.Response, error) {
	method, body := http.MethodPost, `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	if server.Transport == config.SSE {
		method, body = http.MethodGet, ""
	}
	req, err := http.NewRequestWithContext(ctx, method, server.URL, strings.NewReader(body))
	if err != nil {
		return nil, nil, errors.New("its url is not a web address")
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	for name, value := range server.Headers {
		req.Header.Set(name, value)
	}
	resp, err := noRedirects.Do(req)
	if err != nil {
		return nil, nil, errors.Unwrap(err) // without the URL
	}
	resp.Body.Close()
	resp.Body = http.NoBody // The SDK would read an event stream to its end.
	// The URL is shown to the authorization server, and these parts may hold a key.
	req.URL.User, req.URL.RawQuery = nil, ""
	return req, resp, nil
}

// awaitCode serves the redirect until the browser comes back with this state.
func awaitCode(ctx context.Context, listener net.Listener, state string) (*auth.AuthorizationResult, error) {
	answers := make(chan url.Values, 1)
	web := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("state") != state {
			http.Error(w, "This is not the login that toolfold is waiting for.", http.StatusBadRequest)
			return
		}
		fmt.Fprintln(w, "You may close this page and return to toolfold.")
		select {
		case answers <- r.URL.Query():
		default: // The page was reloaded.
		}
	})}
	go func() { _ = web.Serve(listener) }() // It ends with Shutdown.
	defer func() {
		// Let the page go out, but wait for no connection that a browser holds in reserve.
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = web.Shutdown(ctx)
	}()

	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case answer := <-answers:
		if answer.Get("code") == "" {
			return nil, fmt.Errorf("the login was refused: %s", cmp.Or(answer.Get("error_description"), answer.Get("error")))
		}
		return &auth.AuthorizationResult{Code: answer.Get("code"), State: state, Iss: answer.Get("iss")}, nil
	}
}
