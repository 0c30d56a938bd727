// Package caller carries who is asking, and for what, from the HTTP server to the
// code that audits and limits them. It knows neither HTTP nor SQL.
package caller

import (
	"context"

	"example.com/sigilo.git/sdk/api"
)

// A Caller is the authenticated origin of one request.
type Caller struct {
	Name      string // a token's name or, in embedded mode, the local user's
	Scopes    []api.Scope
	Allowance int64 // how many look-ups it may make in a day, or 0 for any number
	Remote    bool  // it calls a listening service

	Operation      string // the name of the operation asked for
	IdempotencyKey string // empty if the request has none
}

// AllScopes returns every scope that the service knows.
func AllScopes() []api.Scope { return append(api.ReaderScopes(), api.ScopeWrite) }

type key struct{}

// With returns a context that carries c.
func With(ctx context.Context, c Caller) context.Context {
	return context.WithValue(ctx, key{}, c)
}

// From returns the context's caller, or one with no name and no scopes.
func From(ctx context.Context) Caller {
	c, _ := ctx.Value(key{}).(Caller)
	return c
}
