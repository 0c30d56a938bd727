package api

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"reflect"
	"strings"
)

// NewRequest checks an input, and puts each of its fields where the operation
// declares it. For a list, paging has the values of the [Pages] parameters.
// The caller must close the request's body.
func (op *Operation) NewRequest(ctx context.Context, baseURL string, in any, paging map[string]json.RawMessage) (*http.Request, error) {
	if reflect.TypeOf(in) != op.In {
		return nil, Errorf(CodeInvalid, "%s takes a %s, not a %T", op.Name, op.In, in)
	}
	values, err := ShapeOf(op.In).encodeFields("", reflect.ValueOf(in))
	if err != nil {
		return nil, err
	}
	if _, err := DecodeAs(op.In, values); err != nil { // for its enums and bounds
		return nil, err
	}

	r := request{path: op.Path, query: url.Values{}, header: http.Header{}}
	for _, f := range op.Fields() {
		if value, set := values[f.Name]; set && err == nil {
			err = r.add(given{f, value, f.Files(in)})
		}
	}
	for name, value := range paging {
		if err == nil {
			err = r.add(given{field: Field{Name: name, Wire: name, Place: op.Pages.In}, value: value})
		}
	}
	if err != nil {
		return nil, err
	}

	req, err := http.NewRequestWithContext(ctx, op.Method, baseURL+r.target(), nil)
	if err != nil {
		return nil, Errorf(CodeInvalid, "the path of %s does not make a URL; correct it in the document", op.Name)
	}
	req.Header = r.header
	if op.Accept != "" && r.header.Get("Accept") == "" {
		req.Header.Set("Accept", op.Accept)
	}
	if op.Body == "" || r.body == nil && op.Method == http.MethodDelete {
		return req, nil
	}
	return req, setBody(req, op.Body, r.body)
}

// A request is one in the making.
type request struct {
	path   string
	query  url.Values
	header http.Header
	body   []given
}

// A given is a field that is set.
type given struct {
	field Field
	value json.RawMessage
	files []File // if it names any
}

func (r *request) add(g given) error {
	f := g.field
	if f.Place == InBody {
		r.body = append(r.body, g)
		return nil
	}
	if f.Place != InPath && f.Place != InHeader {
		return g.addTo(r.query)
	}
	text, err := g.joined(",")
	if err == nil {
		err = f.checkText(text)
	}
	if f.Place == InHeader {
		r.header.Set(f.Wire, text)
		return err
	}
	text = url.PathEscape(text)
	if f.Style == StyleSegments {
		text = strings.ReplaceAll(text, "%2F", "/")
	}
	r.path = strings.ReplaceAll(r.path, "{"+f.Wire+"}", text)
	return err
}

// target joins the path, which may have a query of its own, and the query.
func (r *request) target() string {
	switch query := r.query.Encode(); {
	case query == "":
		return r.path
	case strings.Contains(r.path, "?"):
		return r.path + "&" + query
	default:
		return r.path + "?" + query
	}
}
