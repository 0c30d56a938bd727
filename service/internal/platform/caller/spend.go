package caller

import "context"

type meterKey struct{}

// WithMeter returns a context in which [Spend] calls spend.
func WithMeter(ctx context.Context, spend func(ctx context.Context, n int) error) context.Context {
	return context.WithValue(ctx, meterKey{}, spend)
}

// Spend takes n look-ups from the caller's daily allowance, or takes none and
// returns a forbidden error. Call it before a look-up that would let the caller
// test a guess. It does nothing for a caller who has no limit.
//
// It is cheap enough to call for each value in a file. It sometimes writes to the
// database, so never call it inside a transaction.
func Spend(ctx context.Context, n int) error {
	if spend, ok := ctx.Value(meterKey{}).(func(context.Context, int) error); ok && n > 0 {
		return spend(ctx, n)
	}
	return nil
}
