package sdk

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	mathrand "math/rand/v2"
	"net/http"
	"os/exec"
	"time"

	"example.com/sigilo.git/sdk/api"
)

const (
	attempts     = 5
	firstBackoff = 100 * time.Millisecond // doubles with each attempt
)

// call performs an operation.
func call[In, Out any](ctx context.Context, c *client, op api.Call[In, Out], in In) (Out, error) {
	out, err := retry[Out](ctx, c, op.Operation, in)
	// The caller's next call has another idempotency key, so it could write twice.
	e, ok := errors.AsType[*api.Error](err)
	if ok && e.Layer == "sdk" && mayPass(err) && op.Scope == api.ScopeWrite && !op.Idempotent {
		e.Detail += " (the write may have been made, so look before you repeat it)"
	}
	return out, err
}

// mayPass reports whether another attempt could end differently.
func mayPass(err error) bool {
	_, notInstalled := errors.AsType[*exec.Error](err)
	return api.CodeOf(err) == api.CodeUnavailable && !notInstalled
}

// list walks the pages of an operation, as far as the loop over it goes.
func list[In, Item any](ctx context.Context, c *client, op api.Call[In, api.Page[Item]], in In, first api.Paging) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		for paging := first; ; {
			page, err := retry[api.Page[Item]](ctx, c, op.Operation, in, paging)
			if err != nil {
				var none Item
				yield(none, err)
				return
			}
			for _, item := range page.Items {
				if !yield(item, nil) || paging.Limit == 1 {
					return
				}
				paging.Limit = max(paging.Limit-1, 0)
			}
			if page.Next == "" {
				return
			}
			paging.Cursor = page.Next
		}
	}
}

// retry sends a request, and again while that is safe and may help.
func retry[Out any](ctx context.Context, c *client, op *api.Operation, inputs ...any) (Out, error) {
	ctx, dog := watch(ctx, c.opts.Timeout)
	defer dog.stop()

	// Every attempt has the same key, so a write whose reply was lost is not
	// made twice.
	key := rand.Text()
	for attempt := 1; ; attempt++ {
		var out Out
		req, err := c.newRequest(ctx, op, inputs...)
		if err != nil {
			return out, err
		}
		if op.Scope == api.ScopeWrite && op.Retry {
			req.Header.Set(api.HeaderIdempotencyKey, key)
		}
		err = c.send(op, req, func(resp *http.Response) error { return c.decode(ctx, resp, &out) })
		if !mayPass(err) || !op.Retry || attempt == attempts {
			return out, err
		}
		backoff := firstBackoff << (attempt - 1)
		select {
		case <-time.After(backoff/2 + mathrand.N(backoff/2)):
		case <-ctx.Done():
			return out, c.broken(ctx, err)
		}
	}
}

// send is the one path of every request. It hands a 2xx reply to read.
func (c *client) send(op *api.Operation, req *http.Request, read func(*http.Response) error) error {
	if err := c.opts.Authorize(req); err != nil {
		return fromSDK(api.Errorf(api.CodeUnauthenticated, "cannot authorize the request: %w", err))
	}
	start := time.Now()
	resp, err := c.opts.HTTPClient.Do(req)
	if err != nil {
		c.trace(op, start, "no reply")
		return c.broken(req.Context(), err)
	}
	defer resp.Body.Close()
	defer c.trace(op, start, resp.Status+", request "+resp.Header.Get(api.HeaderRequestID))

	if resp.StatusCode/100 != 2 {
		return c.opts.DecodeError(resp)
	}
	return read(resp)
}

// decode reads a JSON reply, ignoring the fields that a newer service added.
func (c *client) decode(ctx context.Context, resp *http.Response, out any) error {
	data, err := io.ReadAll(resp.Body)
	if err != nil {
		return c.broken(ctx, err)
	}
	if resp.StatusCode != http.StatusNoContent && json.Unmarshal(data, out) != nil {
		return fromSDK(api.Errorf(api.CodeUnknownOperation, "the reply is not this operation's JSON; check that SIGILO_URL names the service"))
	}
	return nil
}

// trace logs the declared path, never a value from the request.
func (c *client) trace(op *api.Operation, start time.Time, outcome string) {
	if c.debug {
		fmt.Fprintf(c.opts.Log, "sdk: %s %s: %s, %v\n", op.Method, op.Path, outcome, time.Since(start).Round(10*time.Microsecond))
	}
}
