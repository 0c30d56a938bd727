package sdk

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"

	"example.com/sigilo.git/sdk/api"
)

// decodeProblem is the default for [Options.DecodeError]. In front of an API
// with an error shape of its own, this is the function to rewrite.
func decodeProblem(resp *http.Response) error {
	var problem api.Error
	if json.NewDecoder(io.LimitReader(resp.Body, 64<<10)).Decode(&problem) == nil && problem.Code != "" && problem.Detail != "" {
		return &problem
	}
	// A proxy or some other server answered. Its 404 does not mean that a
	// record is missing, and its body may quote the request.
	code := api.CodeUnknownOperation
	switch resp.StatusCode {
	case http.StatusUnauthorized:
		code = api.CodeUnauthenticated
	case http.StatusForbidden:
		code = api.CodeForbidden
	case http.StatusRequestEntityTooLarge:
		code = api.CodeTooLarge
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		code = api.CodeUnavailable
	}
	return fromSDK(api.Errorf(code, "got HTTP %d from something other than the service; check SIGILO_URL and any proxy before it", resp.StatusCode))
}

// fromSDK returns the [*api.Error] in err, marked as this layer's refusal.
func fromSDK(err error) error {
	e, ok := errors.AsType[*api.Error](err)
	if !ok {
		e = api.Errorf(api.CodeInvalid, "%w", err)
	}
	marked := *e
	marked.Layer = "sdk"
	return &marked
}

// broken explains why an exchange with the service did not finish.
func (c *client) broken(ctx context.Context, err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err // its text quotes the whole URL
	}
	if ctx.Err() != nil {
		if err = context.Cause(ctx); api.CodeOf(err) == "" {
			err = api.Errorf(api.CodeUnavailable, "stopped waiting for the service: %w", ctx.Err())
		}
	}
	if api.CodeOf(err) == "" {
		err = api.Errorf(api.CodeUnavailable, "no whole reply from %s: %w; try again, or run `sigilo doctor`", c.Target(), err)
	}
	return fromSDK(err)
}
