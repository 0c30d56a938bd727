package sdk

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"

	"example.com/sigilo.git/sdk/api"
)

// newRequest puts each field of the inputs where op declares it. Unset fields
// are left out, and a later input overrides an earlier one.
func (c *client) newRequest(ctx context.Context, op *api.Operation, inputs ...any) (*http.Request, error) {
	values := map[string]json.RawMessage{}
	for _, in := range inputs {
		data, err := json.Marshal(in)
		if err != nil {
			return nil, fromSDK(err)
		}
		if err := json.Unmarshal(data, &values); err != nil {
			return nil, fromSDK(err)
		}
	}

	path, query, fields := op.Path, url.Values{}, map[string]json.RawMessage{}
	for _, f := range op.Fields() {
		value, set := values[f.Name]
		switch {
		case f.Place == api.InPath && text(value) == "":
			return nil, fromSDK(api.Invalidf(f.Name, "is required"))
		case f.Place == api.InPath:
			path = strings.Replace(path, "{"+f.Name+"}", url.PathEscape(text(value)), 1)
		case set && f.Place == api.InQuery:
			query.Set(f.Name, text(value))
		case set:
			fields[f.Name] = value
		}
	}
	if len(query) > 0 {
		path += "?" + query.Encode()
	}
	var body io.Reader
	if len(fields) > 0 {
		data, err := json.Marshal(fields)
		if err != nil {
			return nil, fromSDK(err)
		}
		body = bytes.NewReader(data)
	}

	req, err := http.NewRequestWithContext(ctx, op.Method, c.opts.URL+path, body)
	if err != nil {
		return nil, fromSDK(err)
	}
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	return req, nil
}

// text spells a JSON value for a URL: a string without its quotes, and a list
// with commas.
func text(value json.RawMessage) string {
	var s string
	if json.Unmarshal(value, &s) == nil {
		return s
	}
	var list []json.RawMessage
	if json.Unmarshal(value, &list) != nil {
		return string(value)
	}
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = text(item)
	}
	return strings.Join(items, ",")
}
