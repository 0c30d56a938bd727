package token_test

import (
	"slices"
	"testing"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/database/dbtest"
	"example.com/sigilo.git/service/internal/platform/token"
)

func TestLifeOfAToken(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, settings api.Settings) {
		ctx, tokens := t.Context(), token.New(dbtest.Open(t, settings, nil))
		want := func(step string, err error, code api.Code) {
			t.Helper()
			if api.CodeOf(err) != code {
				t.Fatalf("%s: got %v, want code %q", step, err, code)
			}
		}
		scopes := []api.Scope{api.ScopeRead, api.ScopeWrite}

		_, err := tokens.Authenticate(ctx, "")
		want("no secret", err, api.CodeUnauthenticated)
		_, err = tokens.Create(ctx, token.Token{Name: "two words", Scopes: scopes})
		want("bad name", err, api.CodeInvalid)

		secret, err := tokens.Create(ctx, token.Token{Name: "app", Scopes: scopes})
		want("create", err, "")
		_, err = tokens.Create(ctx, token.Token{Name: "app", Scopes: scopes})
		want("same name", err, api.CodeConflict)
		if who, err := tokens.Authenticate(ctx, secret); who.Name != "app" || !slices.Equal(who.Scopes, scopes) {
			t.Errorf("authenticated as %+v, %v", who, err)
		}

		want("revoke", tokens.Revoke(ctx, "app"), "")
		want("revoke again", tokens.Revoke(ctx, "app"), api.CodeNotFound)
		_, err = tokens.Create(ctx, token.Token{Name: "app", Scopes: scopes[:1]})
		want("reuse the name", err, "")
		_, err = tokens.Authenticate(ctx, secret)
		want("revoked secret", err, api.CodeUnauthenticated)
		if live, err := tokens.List(ctx); len(live) != 1 || !slices.Equal(live[0].Scopes, scopes[:1]) {
			t.Errorf("listed %+v, %v", live, err)
		}

		secret, err = tokens.Create(ctx, token.Token{Name: "job", Scopes: scopes, ExpiresAt: time.Now()})
		want("create with an end", err, "")
		_, err = tokens.Authenticate(ctx, secret)
		want("expired", err, api.CodeUnauthenticated)
		secret, err = tokens.Create(ctx, token.Token{Name: "job", Scopes: scopes, ExpiresAt: time.Now().Add(time.Hour)})
		want("reuse the expired one's name", err, "")
		_, err = tokens.Create(ctx, token.Token{Name: "job", Scopes: scopes})
		want("the name of one that is yet to expire", err, api.CodeConflict)
		want("limit", tokens.Limit(ctx, "job", 7), "")
		if who, err := tokens.Authenticate(ctx, secret); who.Allowance != 7 {
			t.Errorf("authenticated as %+v, %v", who, err)
		}
	})
}
