package daemon

import (
	"context"
	"errors"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/database"
)

func (in instance) health(ctx context.Context, _ struct{}) (api.Health, error) {
	who := caller.From(ctx)
	store, err := in.db.Describe(), in.db.Ping(ctx)
	if err == nil {
		if exists, _ := in.db.Exists(ctx); !exists { // Ping would have met any error
			store += ", which the first write will create"
		}
	}
	checks := []api.Check{Check("store", store, err)}
	if err == nil && in.Checks != nil {
		checks = append(checks, in.Checks(ctx)...)
	}
	return api.Health{Version: api.Version(), Caller: who.Name, Scopes: who.Scopes, Checks: checks}, nil
}

// ready fails if the database does not answer, or the domain says that a part is
// broken. A check that times out behind other requests does not count as broken.
func (in instance) ready(ctx context.Context, spare *database.DB) error {
	if err := spare.Ping(ctx); err != nil || in.Checks == nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 250*time.Millisecond)
	defer cancel()
	for _, check := range in.Checks(ctx) {
		if check.Error != nil && ctx.Err() == nil {
			return check.Error
		}
	}
	return nil
}

// Check returns the state of a part, which works if err is nil.
func Check(name, detail string, err error) api.Check {
	failure, ok := errors.AsType[*api.Error](err)
	if err != nil && !ok {
		failure = api.Errorf(api.CodeInternal, "internal error")
	}
	return api.Check{Name: name, Detail: detail, Error: failure}
}
