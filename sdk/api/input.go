package api

import (
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"
)

// A Place is the part of a request that carries a field.
type Place string

// The places.
const (
	InPath  Place = "path"
	InQuery Place = "query"
	InBody  Place = "body"
)

// A Field is one field of an operation's input.
type Field struct {
	Name     string // as in JSON
	Place    Place
	Required bool // it has neither omitempty nor omitzero
	Type     reflect.Type

	index []int
}

// Fields returns the fields of the operation's input. Those that the path does
// not name travel as a JSON body where there is room for one, else in the query.
func (op *Operation) Fields() []Field {
	fields := fieldsOf(op.In)
	for i, f := range fields {
		switch {
		case strings.Contains(op.Path, "{"+f.Name+"}"):
			fields[i].Place = InPath
		case op.Uploads, op.Method == http.MethodGet, op.Method == http.MethodDelete:
			fields[i].Place = InQuery
		}
	}
	return fields
}

func fieldsOf(input reflect.Type) []Field {
	var fields []Field
	for _, f := range reflect.VisibleFields(input) {
		if !f.Anonymous {
			name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
			fields = append(fields, Field{name, InBody, !strings.Contains(options, "omit"), f.Type, f.Index})
		}
	}
	return fields
}

// Decode makes an input from its fields' JSON values, for the service and the
// MCP server alike. It refuses an unknown field, a missing one and a wrong type.
// Unlike encoding/json and schema validators, it never quotes what it was given.
func Decode[In any](values map[string]json.RawMessage) (In, error) {
	var in In
	fields := fieldsOf(reflect.TypeFor[In]())
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	for name := range values {
		if !slices.Contains(names, name) {
			return in, unknownField(name, names)
		}
	}
	for _, f := range fields {
		value, set := values[f.Name]
		switch {
		case !set || string(value) == "null":
			if f.Required {
				return in, Invalidf(f.Name, "is required")
			}
		case json.Unmarshal(value, reflect.ValueOf(&in).Elem().FieldByIndex(f.index).Addr().Interface()) != nil:
			return in, Invalidf(f.Name, "must be %s", describe(f.Type))
		}
	}
	return in, nil
}

func unknownField(name string, known []string) error {
	if len(name) > 40 || strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz_-") != "" {
		name = "" // it may be a value in the wrong place
	}
	if len(known) == 0 {
		return Invalidf(name, "unknown field; this operation takes none")
	}
	return Invalidf(name, "unknown field; use only %s", strings.Join(known, ", "))
}

func describe(t reflect.Type) string {
	if t == reflect.TypeFor[time.Time]() {
		return "a time such as 2026-01-31T09:00:00Z"
	}
	switch t.Kind() {
	case reflect.Pointer:
		return describe(t.Elem())
	case reflect.String:
		return "a string, in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list, each item " + describe(t.Elem())
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Float32, reflect.Float64:
		return "a number"
	}
	return "a whole number"
}
