package daemon

import (
	"context"
	"os"
	"os/user"
	"slices"
	"strconv"
	"strings"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/oidc"
	"example.com/sigilo.git/service/internal/platform/token"
)

// A login returns the caller who holds a secret.
type login func(ctx context.Context, secret string) (caller.Caller, error)

// tokenLogin accepts our own tokens and, if the settings name an OIDC
// provider, its access tokens.
func (in instance) tokenLogin(ctx context.Context, tokens *token.Store) (login, error) {
	issuer, audience := in.settings.Get("SIGILO_OIDC_ISSUER"), in.settings.Get("SIGILO_OIDC_AUDIENCE")
	if issuer == "" && audience == "" {
		return tokens.Authenticate, nil
	}
	allowance, err := in.defaultAllowance()
	if err != nil {
		return nil, err
	}
	provider, err := oidc.New(issuer, audience)
	if err != nil {
		return nil, err
	}
	go provider.RefreshKeys(ctx, in.log)
	return func(ctx context.Context, secret string) (caller.Caller, error) {
		if !strings.Contains(secret, ".") { // a JWT has two
			return tokens.Authenticate(ctx, secret)
		}
		who, err := provider.Authenticate(ctx, secret)
		if isLimited(who.Scopes) {
			who.Allowance = allowance
		}
		return who, err
	}, nil
}

// parentLogin is for embedded mode, where every request is the parent process's. A
// wrong setting comes back as each request's error.
func (in instance) parentLogin(scopeFlag []string) login {
	scopes, err := parseScopes("--scopes", scopeFlag...)
	if list, set := in.settings.Lookup("SIGILO_SCOPES"); set && err == nil {
		var limit []api.Scope
		limit, err = parseScopes("SIGILO_SCOPES", list)
		scopes = slices.DeleteFunc(scopes, func(s api.Scope) bool { return !slices.Contains(limit, s) })
	}
	parent := caller.Caller{Name: localName(), Scopes: scopes}
	return func(context.Context, string) (caller.Caller, error) { return parent, err }
}

// localName is the actor of embedded mode.
func localName() string {
	if u, err := user.Current(); err == nil && !looksPersonal(u.Username) {
		return "local:" + u.Username
	}
	return "local:uid-" + strconv.Itoa(os.Getuid())
}

// looksPersonal reports whether a name may be a personal number, by which some
// organisations log people in. It should stay out of the log and the audit.
func looksPersonal(name string) bool {
	return len(slices.DeleteFunc([]rune(name), func(r rune) bool { return r < '0' || r > '9' })) >= 6
}

func scopeNames() []string {
	var names []string
	for _, scope := range caller.AllScopes() {
		names = append(names, string(scope))
	}
	return names
}

func parseScopes(source string, lists ...string) ([]api.Scope, error) {
	var scopes []api.Scope
	for name := range strings.SplitSeq(strings.ToLower(strings.Join(lists, ",")), ",") {
		name = strings.TrimSpace(name)
		if !slices.Contains(scopeNames(), name) {
			return nil, api.Errorf(api.CodeInvalid, "%s takes one or more of %s", source, strings.Join(scopeNames(), ","))
		}
		scopes = append(scopes, api.Scope(name))
	}
	return scopes, nil
}
