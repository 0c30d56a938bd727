package sdk

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"

	"example.com/sigilo.git/sdk/api"
)

// Do performs a read, whose input is of the type op.In. A reply that is not
// JSON is written to dst.
func (r *Reader) Do(ctx context.Context, op *api.Operation, in any, dst io.Writer) (Reply, error) {
	if op.Scope != api.ScopeRead {
		return Reply{}, notOurs(op)
	}
	return r.do(ctx, op, in, dst)
}

// Do performs a write, whose input is of the type op.In. A reply that is not
// JSON is written to dst.
func (w *Writer) Do(ctx context.Context, op *api.Operation, in any, dst io.Writer) (Reply, error) {
	if op.Scope != api.ScopeWrite {
		return Reply{}, notOurs(op)
	}
	return w.do(ctx, op, in, dst)
}

func notOurs(op *api.Operation) error {
	return fromSDK(api.Errorf(api.CodeInvalid, "%s is a %s, which this client cannot perform", op.Name, op.Scope))
}

// call performs an operation for a typed method. An empty reply gives the zero Out.
func call[In, Out any](ctx context.Context, c *client, op api.Call[In, Out], in In) (out Out, err error) {
	err = c.decode(ctx, op.Operation, in, &out)
	return out, err
}

func (c *client) decode(ctx context.Context, op *api.Operation, in, out any) error {
	var text bytes.Buffer
	reply, err := c.do(ctx, op, in, &text)
	if err != nil {
		return err
	}
	switch out := out.(type) {
	case *api.Empty:
	case *api.Text:
		*out = api.Text(text.String())
	case *api.Bytes:
		*out = text.Bytes()
	default:
		text.Write(reply.JSON)
		if text.Len() > 0 {
			return unmarshal(op, text.Bytes(), out)
		}
	}
	return nil
}

func unmarshal(op *api.Operation, data []byte, out any) error {
	err := json.Unmarshal(data, out)
	if err == nil {
		return nil
	}
	what := "its reply"
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		what = wrong.Field + " in its reply"
	}
	return fromSDK(api.Errorf(api.CodeInternal, "%s was done, but %s is not what the document says; correct the document, or use Do", op.Name, what))
}

func (c *client) do(ctx context.Context, op *api.Operation, in any, dst io.Writer) (Reply, error) {
	// Every attempt has the same key, so a write whose reply was lost is not
	// made twice. A write may be retried only if the API takes such a key.
	key := rand.Text()
	return c.exchange(ctx, op, dst, func(ctx context.Context) (*http.Request, error) {
		req, err := op.NewRequest(ctx, c.opts.URL, in, nil)
		if err == nil && op.Scope == api.ScopeWrite && op.Retry {
			req.Header.Set("Idempotency-Key", key)
		}
		return req, err
	})
}

// exchange sends a request, and tries again while that is safe and may help.
func (c *client) exchange(ctx context.Context, op *api.Operation, dst io.Writer, build func(context.Context) (*http.Request, error)) (reply Reply, err error) {
	var copyErr error // no retry follows it, since dst has a part of the reply
	err = c.retry(ctx, op.Retry, func(ctx context.Context, idle *idleTimer) error {
		req, err := build(ctx)
		if err != nil {
			return fromSDK(err)
		}
		if req.Body != nil {
			defer req.Body.Close()
			req.Body = watched{req.Body, idle}
		}
		req.Header.Set("User-Agent", "sigilo/"+strings.Trim(api.Version(), "()"))
		return c.send(op, req, func(resp *http.Response) (err error) {
			resp.Body, reply = watched{resp.Body, idle}, Reply{Status: resp.StatusCode, Header: resp.Header, url: resp.Request.URL}
			if err := c.refuseWebPage(ctx, op, resp); err != nil {
				return err
			}
			if op.Out == reflect.TypeFor[api.Bytes]() {
				copyErr = c.copy(ctx, dst, resp.Body, idle)
				return nil
			}
			data, err := c.read(ctx, op, resp, &reply)
			if len(data) > 0 {
				copyErr = idle.pause(func() error { _, err := dst.Write(data); return err })
			}
			return err
		})
	})
	if err == nil {
		err = copyErr
	}
	return reply, warnOfWrite(op, c.explain(ctx, op, err))
}
