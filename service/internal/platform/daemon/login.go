package daemon

import (
	"context"
	"strings"

	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/oidc"
	"example.com/sigilo.git/service/internal/platform/token"
)

// authenticator accepts our own tokens and, if the settings name an OIDC
// provider, its access tokens.
func (in instance) authenticator(ctx context.Context, tokens *token.Store) (func(context.Context, string) (caller.Caller, error), error) {
	issuer, audience := in.settings.Get("SIGILO_OIDC_ISSUER"), in.settings.Get("SIGILO_OIDC_AUDIENCE")
	if issuer == "" && audience == "" {
		return tokens.Authenticate, nil
	}
	allowance, err := in.usualAllowance()
	if err != nil {
		return nil, err
	}
	provider, err := oidc.New(issuer, audience)
	if err != nil {
		return nil, err
	}
	go provider.Follow(ctx, in.log)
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
