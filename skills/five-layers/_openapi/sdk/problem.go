package sdk

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"example.com/sigilo.git/sdk/api"
)

// codes decides the exit code, and whether to try again. Any other 4xx is
// CodeInvalid, and any other 5xx CodeInternal.
var codes = map[int]api.Code{
	http.StatusUnauthorized:          api.CodeUnauthenticated,
	http.StatusForbidden:             api.CodeForbidden,
	http.StatusNotFound:              api.CodeNotFound,
	http.StatusGone:                  api.CodeNotFound,
	http.StatusMethodNotAllowed:      api.CodeConflict, // as for a branch that cannot be merged
	http.StatusConflict:              api.CodeConflict,
	http.StatusPreconditionFailed:    api.CodeConflict,
	http.StatusLocked:                api.CodeConflict,
	http.StatusRequestEntityTooLarge: api.CodeTooLarge,
	http.StatusRequestTimeout:        api.CodeUnavailable,
	http.StatusTooManyRequests:       api.CodeUnavailable,
	http.StatusBadGateway:            api.CodeUnavailable,
	http.StatusServiceUnavailable:    api.CodeUnavailable,
	http.StatusGatewayTimeout:        api.CodeUnavailable,
}

// decodeError is the default for [Options.DecodeError].
func decodeError(resp *http.Response) error {
	status := resp.StatusCode
	code := cmp.Or(codes[status], map[int]api.Code{4: api.CodeInvalid, 5: api.CodeInternal}[status/100])
	if code == "" {
		return fromSDK(api.Errorf(api.CodeUnknownOperation, "got HTTP %d, a redirect, which only a GET follows; check that SIGILO_URL is the API's own", status))
	}
	if code == api.CodeForbidden && (resp.Header.Get("Retry-After") != "" || resp.Header.Get("X-Ratelimit-Remaining") == "0") {
		code = api.CodeUnavailable
	}
	data, _ := io.ReadAll(io.LimitReader(resp.Body, 64<<10)) // the status will do
	if isWebPage(resp) {
		data = nil
	}
	detail := cmp.Or(message(data), http.StatusText(status)) + " (HTTP " + strconv.Itoa(status) + ")"
	if code == api.CodeUnauthenticated {
		detail += "; check SIGILO_TOKEN"
	}
	return &api.Error{Code: code, Layer: "service", Detail: detail}
}

// message finds the API's own words in a reply, under the names that are usual.
func message(data []byte) string {
	var text string
	if len(data) == 0 || json.Unmarshal(data, &text) == nil {
		return text
	}
	var parts []string
	var members map[string]json.RawMessage
	_ = json.Unmarshal(data, &members) // it may be no object
	for _, name := range []string{"message", "error", "error_description", "msg", "title", "field", "detail", "details", "errors"} {
		if part := message(members[name]); !slices.Contains([]string{"", "[]", "{}"}, part) && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	var compact bytes.Buffer
	if json.Compact(&compact, data) == nil {
		data = compact.Bytes()
	}
	return cmp.Or(strings.Join(parts, ": "), string(data))
}

// explain makes the API's words safe to show, and tells a missing record from a
// wrong URL, which have the same status.
func (c *client) explain(ctx context.Context, op *api.Operation, err error) error {
	e, ok := errors.AsType[*api.Error](err)
	if !ok || e.Layer != "service" {
		return err
	}
	if op != probe && (e.Code == api.CodeNotFound || e.Code == api.CodeConflict) && c.leadsElsewhere(ctx) {
		return c.wrongURL()
	}
	if len(c.opts.Token) >= 8 {
		_, secret, _ := strings.Cut(c.opts.Token, ":")
		e.Detail = strings.NewReplacer(c.opts.Token, "[token]", cmp.Or(secret, c.opts.Token), "[token]").Replace(e.Detail)
	}
	words := []rune(strings.Join(strings.FieldsFunc(e.Detail, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " "))
	if len(words) > 600 {
		words = slices.Concat(words[:500], []rune("…"), words[len(words)-50:])
	}
	e.Detail = string(words)
	return err
}

func isWebPage(resp *http.Response) bool {
	return strings.HasPrefix(resp.Header.Get("Content-Type"), "text/html")
}
