package server

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sigilo.git/sdk/api"
)

type object = map[string]any

// openAPI describes the operations that have a route.
func (s *Server) openAPI(c echo.Context) error {
	d := newDocument()
	paths := map[string]object{}
	for _, op := range s.operations {
		if paths[op.Path] == nil {
			paths[op.Path] = object{}
		}
		paths[op.Path][strings.ToLower(op.Method)] = d.operation(op)
	}
	return replyJSON(c.Request().Context(), c, http.StatusOK, typeJSON, object{
		"openapi":  "3.1.0",
		"info":     object{"title": "sigilo", "version": api.Version()},
		"paths":    paths,
		"security": []object{{"token": []string{}}},
		"components": object{
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"responses":       object{"Problem": content("An RFC 9457 problem.", typeProblem, d.reply(reflect.TypeFor[problem]()))},
			"schemas":         d.schemas,
		},
	})
}

// A document names each object's schema after its Go type. An input's schema
// refuses unknown fields and a reply's does not, so a type that is both has two.
type document struct {
	inputs, replies api.SchemaOptions
	schemas         map[string]json.RawMessage
	fields          map[string][]api.Field // of each schema, to tell two types with one name apart
}

func newDocument() *document {
	d := &document{schemas: map[string]json.RawMessage{}, fields: map[string][]api.Field{}}
	d.inputs.Ref = func(s *api.Shape) string {
		return d.define(strings.TrimSuffix(schemaName(s.Name), "Input")+"Input", d.inputs, s.Fields)
	}
	d.replies.Ref = func(s *api.Shape) string { return d.define(schemaName(s.Name), d.replies, s.Fields) }
	d.replies.Reply = true
	return d
}

// define adds a named schema, and returns its $ref.
func (d *document) define(name string, as api.SchemaOptions, fields []api.Field) string {
	earlier, taken := d.fields[name]
	if taken && !reflect.DeepEqual(earlier, fields) {
		return d.define(name+"_", as, fields)
	}
	if !taken {
		d.fields[name] = fields // first, since a reply may contain itself
		d.schemas[name] = as.Object(fields)
	}
	return "#/components/schemas/" + name
}

// schemaName makes one word of a type's or an operation's name: PageItem of
// Page[example.com/api.Item], and AddItem of add_item.
func schemaName(name string) (joined string) {
	name = regexp.MustCompile(`[^\[,]*\.`).ReplaceAllString(name, "")
	for _, word := range regexp.MustCompile(`[[:alnum:]]+`).FindAllString(name, -1) {
		joined += strings.ToUpper(word[:1]) + word[1:]
	}
	return joined
}

func (d *document) reply(t reflect.Type) json.RawMessage { return d.replies.Shape(api.ShapeOf(t)) }

func (d *document) operation(op *api.Operation) object {
	parameters := []object{}
	var body []api.Field
	for _, f := range op.Fields() {
		if f.Place == api.InBody {
			body = append(body, f)
			continue
		}
		if f.Place == api.InHeader {
			f.Name = f.Header()
		}
		parameter := object{"name": f.Name, "in": f.Place, "required": f.Required}
		if f.Description != "" {
			parameter["description"], f.Description = f.Description, ""
		}
		parameter["schema"] = d.inputs.Field(f)
		parameters = append(parameters, parameter)
	}
	if op.Scope == api.ScopeWrite && op.Retry {
		parameters = append(parameters, object{"name": api.HeaderIdempotencyKey, "in": "header", "schema": object{"type": "string"}})
	}

	status, result := d.result(op)
	description := object{
		"operationId": op.Name,
		"summary":     op.Summary,
		"description": fmt.Sprintf("Needs the %s scope.", op.Scope),
		"parameters":  parameters,
		"responses":   object{status: result, "default": object{"$ref": "#/components/responses/Problem"}},
	}
	var request object
	switch {
	case op.Uploads:
		request = content("The file, as it is.", typeBytes, binary)
	case body != nil:
		request = content("The input.", typeJSON, object{"$ref": d.define(schemaName(op.Name)+"Body", d.inputs, body)})
	default:
		return description
	}
	request["required"] = op.Uploads || slices.ContainsFunc(body, func(f api.Field) bool { return f.Required })
	description["requestBody"] = request
	return description
}

var binary = object{"type": "string", "format": "binary"}

func (d *document) result(op *api.Operation) (status string, result object) {
	switch {
	case op.Streams:
		result = content("Bytes.", typeBytes, binary)
		if op.Item != nil {
			result = content("One such object per line.", typeLines, d.reply(op.Item))
		}
		report := content("The result. It is a trailer instead for a client that sends TE: trailers with no proxy.", typeJSON, d.reply(op.Out))
		count := func(of string) object {
			return object{"description": "Bytes in " + of, "schema": object{"type": "integer"}}
		}
		result["headers"] = object{api.TrailerResult: report, api.HeaderReceived: count("the upload, as it arrived."), api.HeaderSent: count("this reply.")}
		return "200", result
	case op.Out == reflect.TypeFor[api.Empty]():
		return "204", object{"description": "Done."}
	case op.Out == reflect.TypeFor[api.Text]():
		return "200", content("The result.", "text/plain", object{"type": "string"})
	}
	return "200", content("The result.", typeJSON, d.reply(op.Out))
}

func content(description, contentType string, schema any) object {
	return object{"description": description, "content": object{contentType: object{"schema": schema}}}
}
