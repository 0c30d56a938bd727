package openapi

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// An Operation is a method on a path.
type Operation struct {
	ID, Method, Path string
	Tags             []string
	Summary          string // or its description, if it has none

	Params []Param // those of the path come first, in its order
	Body   *Body   // nil if it has none
	Reply  Reply

	Fault  string // why it cannot be called
	Digest string // changes with any part of it
}

// A Param is a value in the path, the query, a header or a cookie.
type Param struct {
	Property
	In    string
	Style string // "" for the usual; csv, ssv, tsv, pipes, deep, json, segments, label or matrix
}

// A Body is the one kind of body that is best to send.
type Body struct {
	MediaType string
	Required  bool
	Styles    map[string]string // of a form's properties
	Value
}

// A Reply is what an operation answers when it succeeds.
type Reply struct {
	MediaTypes []string // only one, if it may be JSON
	Schema     *Schema  // nil if the document has none
	Empty      bool     // it is known to have no body
	HasLink    bool     // it has a Link header
}

var placeholder = regexp.MustCompile(`\{([^{}]+)\}`)

// Route is the same for two operations that differ only in their parameters' names.
func Route(method, path string) string {
	return method + " " + placeholder.ReplaceAllString(path, "{}")
}

// IsJSON reports whether a media type is one JSON value.
func IsJSON(mediaType string) bool {
	mediaType, _, _ = strings.Cut(mediaType, ";")
	return strings.HasSuffix(mediaType, "/json") || strings.HasSuffix(mediaType, "+json")
}

func (r *reader) operation(method, path string, item, n *node) *Operation {
	path, _, _ = strings.Cut(path, "#") // some tell apart two operations of one path so
	op := &Operation{Method: method, Path: path, Digest: r.digest(n, item.get("parameters"))}
	if n = r.resolve(n); n == nil {
		op.Fault = "it is a $ref that leads nowhere, or to another file; bundle the document into one"
		return op
	}
	op.ID, op.Tags = n.str("operationId"), n.get("tags").strings()
	op.Summary = cmp.Or(n.str("summary"), n.str("description"), item.str("summary"))
	own := cmp.Or(serverURL(n), serverURL(item))
	switch r.server = cmp.Or(r.server, own); {
	case own != "" && own != r.server:
		op.Fault = "it has a server of its own, and the token goes to only one"
	case !strings.HasPrefix(path, "/") || strings.ContainsFunc(path, func(r rune) bool { return r < ' ' || r == 0x7f }):
		op.Fault = "its path is malformed"
	}
	r.readParams(op, n, slices.Concat(item.get("parameters").items(), n.get("parameters").items()))
	if body := n.get("requestBody"); body != nil {
		op.Body = r.body(r.resolve(body))
	}
	op.Reply = r.reply(n)
	return op
}

func (r *reader) readParams(op *Operation, n *node, declared []*node) {
	for _, match := range placeholder.FindAllStringSubmatch(op.Path, -1) { // some documents declare none of them
		op.setParam(Param{In: "path", Property: Property{Name: match[1], Required: true, Value: Value{Schema: &Schema{Type: "string"}}}})
	}
	consumes := cmp.Or(n.get("consumes"), r.root.get("consumes")).strings()
	for _, p := range declared {
		p = r.resolve(p)
		param := Param{In: p.str("in"), Style: style(p), Property: Property{Name: p.str("name"), Required: p.flag("required")}}
		schema := cmp.Or(p.get("schema"), p) // in Swagger 2.0, a parameter is its own schema
		for _, content := range p.get("content").members() {
			schema, param.Style = content.get("schema"), "json"
		}
		param.Value = r.value(schema)
		param.Description = cmp.Or(p.str("description"), param.Description)
		switch {
		case param.In == "body":
			op.Body = &Body{MediaType: best(consumes), Required: param.Required, Value: param.Value}
		case param.In == "formData":
			op.addToForm(param, consumes)
		case param.In == "path" && !strings.Contains(op.Path, "{"+param.Name+"}"), param.Name == "":
		default:
			param.Required = param.Required || param.In == "path"
			op.setParam(param)
		}
	}
}

// setParam adds a parameter, or replaces the one that its path had declared.
func (op *Operation) setParam(p Param) {
	if i := slices.IndexFunc(op.Params, func(other Param) bool { return other.In == p.In && other.Name == p.Name }); i >= 0 {
		op.Params[i] = p
	} else {
		op.Params = append(op.Params, p)
	}
}

// The media types of forms.
const (
	Form      = "application/x-www-form-urlencoded"
	Multipart = "multipart/form-data"
)

func (op *Operation) addToForm(p Param, consumes []string) {
	if op.Body == nil || op.Body.Styles == nil {
		op.Body = &Body{MediaType: Form, Styles: map[string]string{}, Value: Value{Schema: &Schema{Type: "object"}}}
	}
	if p.IsFile() || slices.Contains(consumes, Multipart) && !slices.Contains(consumes, Form) {
		op.Body.MediaType = Multipart
	}
	op.Body.Properties, op.Body.Styles[p.Name] = append(op.Body.Properties, p.Property), p.Style
}

// IsFile reports whether a schema is a file, or a list of them.
func (s *Schema) IsFile() bool {
	return s.Format == "binary" || s.Type == "array" && s.Items.Format == "binary"
}

// style reads both versions' ways to say how a list or an object is spelled.
func style(p *node) string {
	named, exploded := p.str("style"), p.flag("explode")
	switch format := p.str("collectionFormat"); {
	case p.flag("x-multi-segment"):
		return "segments"
	case format == "multi":
		return ""
	case p.str("type") == "array":
		return cmp.Or(format, "csv")
	case named == "deepObject":
		return "deep"
	case named == "label", named == "matrix":
		return named
	case exploded:
		return ""
	case p.str("explode") == "false" && (named == "" || named == "form"):
		return "csv"
	}
	return map[string]string{"spaceDelimited": "ssv", "pipeDelimited": "pipes"}[named]
}

// best picks the media type that carries fields best.
func best(mediaTypes []string) string {
	for _, fits := range []func(string) bool{
		func(t string) bool { return t == "application/json" }, IsJSON,
		func(t string) bool { return t == Multipart }, func(t string) bool { return t == Form },
		func(t string) bool { return !strings.Contains(t, "*") },
	} {
		if i := slices.IndexFunc(mediaTypes, fits); i >= 0 {
			return mediaTypes[i]
		}
	}
	return cmp.Or(append(mediaTypes, "application/json")...)
}

func (r *reader) body(n *node) *Body {
	contents := map[string]*node{}
	for mediaType, content := range n.get("content").members() {
		if bare, _, _ := strings.Cut(mediaType, ";"); bare == Form || bare == Multipart {
			mediaType = bare
		}
		contents[mediaType] = content
	}
	b := &Body{MediaType: best(slices.Sorted(maps.Keys(contents))), Required: n.flag("required"), Styles: map[string]string{}}
	if slices.ContainsFunc(r.value(contents[Multipart].get("schema")).Merged().Properties, func(p Property) bool { return p.IsFile() }) {
		b.MediaType = Multipart
	}
	b.Value = r.value(contents[b.MediaType].get("schema"))
	b.Description = cmp.Or(n.str("description"), b.Description)
	for name, encoding := range contents[b.MediaType].get("encoding").members() {
		b.Styles[name] = style(encoding)
	}
	return b
}

// reply takes the first success that has a body.
func (r *reader) reply(op *node) (reply Reply) {
	responses := op.get("responses")
	if responses == nil {
		return reply
	}
	codes := slices.DeleteFunc(slices.Sorted(slices.Values(responses.keys)), func(code string) bool { return !strings.HasPrefix(code, "2") })
	reply.Empty = len(codes) > 0 && !slices.Contains(codes, "200")
	for _, code := range codes {
		n := r.resolve(responses.get(code))
		for name := range n.get("headers").members() {
			reply.HasLink = reply.HasLink || strings.EqualFold(name, "link")
		}
		schema, mediaTypes := n.get("schema"), cmp.Or(op.get("produces"), r.root.get("produces")).strings()
		if content := n.get("content"); content != nil {
			schema, mediaTypes = content.get(best(content.keys), "schema"), content.keys
		} else if schema == nil {
			continue
		}
		if first := best(mediaTypes); IsJSON(first) {
			mediaTypes = []string{first}
		}
		reply.Empty, reply.MediaTypes = false, mediaTypes
		if schema != nil {
			reply.Schema = r.value(schema).Schema
		}
		break
	}
	return reply
}
