package generator

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"example.com/sigilo.git/skills/internal/openapi"
)

// ownHeaders are set by the SDK.
var ownHeaders = strings.Fields("authorization connection contentlength contenttype host transferencoding useragent")

// ownFlags are the CLI's. A parameter of such a name is --param-NAME.
var ownFlags = strings.Fields("help json fields jq limit all output")

// inputsOf returns what a caller can set: the parameters and the body's fields,
// side by side. It also settles the body's media type.
func (p *plan) inputsOf(op *operation) (inputs []openapi.Param, fault string) {
	for _, param := range op.Params {
		name := squeezed(param.Name)
		switch why := unsendable(param); {
		case param.In == "header" && name == "idempotencykey" && !op.read:
			op.retry = true
		case param.In == "header" && (slices.Contains(ownHeaders, name) || strings.EqualFold(param.Name, p.choices.Auth.Header)):
		case why != "" && param.Required:
			return nil, fmt.Sprintf("its parameter %q is %s", param.Name, why)
		case why != "":
			p.warn("%s lacks its optional parameter %q, which is %s", op.name, param.Name, why)
		default:
			param.Nullable, param.ReadOnly = false, false
			if last := "{" + param.Name + "}"; strings.HasSuffix(op.Path, last) && param.In == "path" && strings.HasSuffix(name, "path") {
				param.Style = "segments"
			}
			inputs = append(inputs, param)
		}
	}
	switch {
	case op.Body == nil:
	case op.Method != http.MethodGet:
		inputs = append(inputs, bodyOf(op)...)
	case op.Body.Required:
		return nil, "it is a GET with a body, which proxies drop"
	}
	return inputs, ""
}

var headerName = regexp.MustCompile(`^[\w.-]+$`)

func unsendable(p openapi.Param) string {
	nested := slices.ContainsFunc(p.Sides(), func(s *openapi.Schema) bool {
		return s.Type == "object" || s.Type == "array" && s.Items.Type == "object"
	})
	switch {
	case p.In != "path" && p.In != "query" && p.In != "header":
		return "in a place that the SDK does not fill, such as a cookie"
	case p.In == "header" && !headerName.MatchString(p.Name):
		return "not a header's name"
	case p.Style == "label" || p.Style == "matrix":
		return "in the " + p.Style + " style"
	case nested && p.Style != "json" && (p.In != "query" || p.Style != "" && p.Style != "deep"):
		return "an object in a style that has no room for one"
	}
	return ""
}

// bodyOf returns the fields of a body. One that is no object is a field itself.
func bodyOf(op *operation) (inputs []openapi.Param) {
	body, object := op.Body, op.Body.Merged()
	if op.body = body.MediaType; strings.Contains(op.body, "*") {
		op.body = "application/json"
		if body.Type == "" && object.Properties == nil || body.IsFile() {
			op.body = "application/octet-stream"
		}
	}
	isForm := op.body == openapi.Form || op.body == openapi.Multipart
	if object.Properties != nil && (isForm || openapi.IsJSON(op.body)) {
		for _, property := range object.Properties {
			if !property.ReadOnly {
				inputs = append(inputs, openapi.Param{In: "body", Property: property, Style: body.Styles[property.Name]})
			}
		}
		return inputs
	}

	whole := openapi.Param{In: "body", Style: "whole", Property: openapi.Property{Name: "body", Required: true, Value: body.Value}}
	switch {
	case isForm: // its members are the form's fields
		whole.Schema, whole.Required = &openapi.Schema{Type: "object", Items: openapi.Value{Schema: &openapi.Schema{}}}, body.Required
	case openapi.IsJSON(op.body):
		whole.Required = body.Required || body.Type != "object"
	case body.IsFile() || !strings.HasPrefix(op.body, "text/") && !strings.Contains(op.body, "xml"):
		whole.Schema = &openapi.Schema{Type: "string", Format: "binary"}
	default:
		whole.Schema = &openapi.Schema{Type: "string"}
	}
	return []openapi.Param{whole}
}

// nameInputs returns each input's name for the caller. One that is taken gets
// its place as a prefix, as in body_name.
func nameInputs(inputs []openapi.Param, asFlags bool) (names []string) {
	taken := scope{}
	key := func(name string) string {
		if !asFlags {
			return name
		}
		if name = strings.Join(words(name), "_"); slices.Contains(ownFlags, name) {
			return "param_" + name
		}
		return name
	}
	for _, in := range inputs {
		name := in.Name
		if !fitsATag(name) || strings.ContainsAny(name, " {}") || asFlags && key(name) == "" {
			name = cmp.Or(strings.Join(words(name), "_"), "value")
		}
		for taken[key(name)] {
			name = in.In + "_" + name
		}
		taken[key(name)], names = true, append(names, name)
	}
	return names
}

// makeInput declares the struct of an operation's input.
func (p *plan) makeInput(op *operation) error {
	t := &goType{kind: "object", paged: op.pages != nil}
	p.types.declare(t, site{op.goName + "Input", op.file, true})
	op.in, t.about = t, t.expr+" is the input of ["+op.goName+"]."

	goNames, unknown := scope{"Paging": t.paged, "SetPaging": t.paged}, slices.Clone(op.choice.Fields)
	for i, name := range nameInputs(op.inputs, op.read) {
		in := op.inputs[i]
		unknown = slices.DeleteFunc(unknown, func(chosen string) bool { return chosen == name })
		if op.choice.Fields != nil && !in.Required && !slices.Contains(op.choice.Fields, name) {
			continue
		}
		f := p.types.field(in.Property, goNames.take(exported(name)), site{op.goName, op.file, true})
		f.name = name
		if name != in.Name {
			f.wire = in.Name
		}
		inPath := strings.Contains(op.Path, "{"+in.Name+"}")
		if in.In == "header" || in.In == "query" && op.body != "" || in.In != "path" && inPath {
			f.in = in.In
		}
		if f.style = in.Style; f.style == "csv" && f.typ.kind != "array" {
			f.style = ""
		}
		if in.IsFile() && in.In == "body" && !openapi.IsJSON(op.body) && op.body != openapi.Form {
			f.asFile()
		}
		t.fields = append(t.fields, f)
	}
	if len(unknown) > 0 {
		return fmt.Errorf("%s: fields: it has no %q; it has %s", op.key, unknown[0], strings.Join(nameInputs(op.inputs, op.read), ", "))
	}
	return nil
}

func (f *field) asFile() {
	file := &goType{kind: "string", expr: "File"}
	if f.typ.kind == "array" {
		file = &goType{kind: "array", expr: "[]File", elem: file}
	}
	f.typ, f.nullable, f.pointer, f.min, f.max, f.tagEnum = file, false, !f.required && file.elem == nil, nil, nil, nil
	f.description = strings.TrimSpace("A file's path. " + f.description)
}
