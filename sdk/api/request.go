package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"unicode/utf8"
)

// MaxBody is the limit on a JSON body, in bytes. An upload has none.
const MaxBody = 1 << 20

// NewRequest puts each field of an input where the operation declares it, and
// leaves out those that are unset. [ReadRequest] is its reverse. For an upload,
// the caller adds the body.
func (op *Operation) NewRequest(ctx context.Context, baseURL string, in any) (*http.Request, error) {
	if reflect.TypeOf(in) != op.In {
		return nil, Errorf(CodeInvalid, "%s takes a %s, not a %T", op.Name, op.In, in)
	}
	values, err := ShapeOf(op.In).encodeFields("", reflect.ValueOf(in))
	if err != nil {
		return nil, err
	}
	path, query, header := op.Path, url.Values{}, http.Header{}
	for _, f := range op.Fields() {
		if f.Place == InBody {
			header.Set("Content-Type", "application/json")
			continue
		}
		value, set := values[f.Name]
		if !set {
			continue
		}
		delete(values, f.Name)
		texts, err := f.toText(value)
		if err == nil {
			err = f.checkText(texts[0])
		}
		if err != nil {
			return nil, err
		}
		switch f.Place {
		case InPath:
			path = strings.Replace(path, "{"+f.Name+"}", url.PathEscape(texts[0]), 1)
		case InQuery:
			query[f.Name] = texts
		case InHeader:
			header[f.Header()] = texts
		}
	}
	if encoded := query.Encode(); encoded != "" {
		path += "?" + encoded
	}
	var body []byte
	if header.Get("Content-Type") != "" {
		if body, err = json.Marshal(values); err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, op.Method, baseURL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = header
	return req, nil
}

// ReadRequest gathers an input from a request, whose path values the router has
// set. A field that is unknown, or in the wrong place, is refused: ignoring it
// would let the caller believe that it had an effect.
func ReadRequest[In any](op *Operation, req *http.Request) (none In, err error) {
	values := map[string]json.RawMessage{}
	if !op.Uploads {
		if values, err = readBody(req.Body); err != nil {
			return none, err
		}
	}
	query, err := url.ParseQuery(req.URL.RawQuery)
	if err != nil {
		return none, Errorf(CodeInvalid, "the query is malformed; percent-encode its values")
	}
	for _, f := range op.Fields() {
		_, inBody := values[f.Name]
		if inBody && f.Place != InBody || query.Has(f.Name) && f.Place != InQuery {
			return none, Invalidf(f.Name, "belongs in the %s", f.Place)
		}
		var texts []string
		switch f.Place {
		case InPath:
			if value := req.PathValue(f.Name); value != "" {
				texts = []string{value}
			}
		case InQuery:
			texts = query[f.Name]
		case InHeader:
			texts = req.Header.Values(f.Header())
		}
		query.Del(f.Name)
		if len(texts) > 0 {
			if values[f.Name], err = f.FromText(texts...); err != nil {
				return none, err
			}
		}
	}
	for unknown := range query {
		values[unknown] = nil // for Decode to refuse
	}
	in, err := Decode[In](values)
	if e, ok := errors.AsType[*Error](err); ok {
		if name, _, _ := strings.Cut(e.Field, "["); req.URL.Query().Has(name) {
			e.Field = name // a query's items have no numbers
		}
	}
	return in, err
}

func readBody(body io.Reader) (map[string]json.RawMessage, error) {
	data, err := io.ReadAll(io.LimitReader(body, MaxBody+1))
	switch data = TrimBOM(data); {
	case err != nil:
		return nil, Errorf(CodeUnavailable, "the request's body broke off or stalled; send it again")
	case len(data) > MaxBody:
		return nil, Errorf(CodeTooLarge, "the body is over the limit of %d MiB", MaxBody>>20)
	case !utf8.Valid(data):
		return nil, Errorf(CodeInvalid, "the body must be one JSON object, in UTF-8")
	case len(data) == 0:
		return map[string]json.RawMessage{}, nil
	}
	return Members(data)
}

// toText is the reverse of FromText, for a scalar or a list of them.
func (f Field) toText(value json.RawMessage) (texts []string, err error) {
	var items []json.RawMessage
	if f.Shape.Type != TypeList || json.Unmarshal(value, &items) != nil {
		items = append(items, value)
	}
	if len(items) == 0 && f.Shape.Elem.excludesCommas() {
		return []string{""}, nil
	}
	if len(items) == 0 {
		return nil, Invalidf(f.Name, "cannot be an empty list, which a query would deliver as none given; add an item, or leave it out")
	}
	for _, item := range items {
		var text string
		if json.Unmarshal(item, &text) != nil {
			text = string(item)
		}
		texts = append(texts, text)
	}
	return texts, nil
}
