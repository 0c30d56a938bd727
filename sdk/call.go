package sdk

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"iter"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"example.com/sigilo.git/sdk/api"
)

// call performs an operation, and tries again while that is safe and may help.
func call[In, Out any](ctx context.Context, c *client, op api.Call[In, Out], in In) (out Out, err error) {
	// Every attempt has the same key, so a write whose reply was lost is not
	// made twice.
	key := rand.Text()
	err = c.retry(ctx, op.Retry, func(ctx context.Context, _ *idleTimer) error {
		req, err := op.NewRequest(ctx, c.opts.URL, in)
		if err != nil {
			return fromSDK(err)
		}
		if op.Scope == api.ScopeWrite && op.Retry {
			req.Header.Set(api.HeaderIdempotencyKey, key)
		}
		return c.send(op.Operation, req, func(resp *http.Response) error { return c.decode(ctx, resp, &out) })
	})
	return out, warnOfWrite(op.Operation, err)
}

// list walks the pages of an operation, as far as the loop over it goes.
func list[In, Item any](ctx context.Context, c *client, op api.Call[In, api.Page[Item]], in In, first api.Paging) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		in, paging, seen := in, first, map[string]bool{}
		for {
			seen[paging.Cursor] = true
			any(&in).(api.Paged).SetPaging(paging)
			page, err := call(ctx, c, op, in)
			if err == nil && page.Next != "" && seen[page.Next] {
				err = fromSDK(api.Errorf(api.CodeInternal, "the service gave the same cursor twice, so the list is incomplete; check that it reads the cursor, and that no proxy caches its pages"))
			}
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

// decode reads a reply of the kind that the operation declares. In JSON, it
// ignores the fields that a newer service added.
func (c *client) decode(ctx context.Context, resp *http.Response, out any) error {
	data, err := io.ReadAll(resp.Body)
	if err != nil {
		return c.broken(ctx, err)
	}
	isPage := len(data) > 0 && strings.HasPrefix(resp.Header.Get("Content-Type"), "text/html") // a proxy's, asking for a login
	expected := !isPage
	switch out := out.(type) {
	case *api.Text:
		*out = api.Text(data)
	case *api.Empty:
	default:
		expected = json.Unmarshal(data, out) == nil && hasDeclaredFields(data, api.ShapeOf(reflect.TypeOf(out)))
	}
	if !expected {
		return fromSDK(api.Errorf(api.CodeUnknownOperation, "the reply is not what this operation declares; check that SIGILO_URL names the service"))
	}
	return nil
}

// hasDeclaredFields refuses an object that is about something else, such as an error
// with status 200. Decoded, it would pass for an empty result.
func hasDeclaredFields(data []byte, shape *api.Shape) bool {
	if !slices.ContainsFunc(shape.Fields, func(f api.Field) bool { return f.Required }) {
		return true
	}
	var members map[string]json.RawMessage
	_ = json.Unmarshal(data, &members) // it is an object, or null
	return members != nil && (len(members) == 0 || slices.ContainsFunc(shape.Fields, func(f api.Field) bool { return members[f.Name] != nil }))
}
