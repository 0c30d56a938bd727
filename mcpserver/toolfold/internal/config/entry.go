package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"
)

// entry is a server as written, with every client's spelling of each field.
type entry struct {
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command,omitempty"`
	Args    []scalar          `json:"args,omitempty"`
	Env     map[string]scalar `json:"env,omitempty"`
	EnvFile string            `json:"envFile,omitempty"`
	Cwd     string            `json:"cwd,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]scalar `json:"headers,omitempty"`

	Disabled bool  `json:"disabled,omitempty"`
	Enabled  *bool `json:"enabled,omitempty"`

	// toolfold.json
	Share  *bool    `json:"share,omitempty"`
	Pin    []string `json:"pin,omitempty"`
	Reads  []string `json:"reads,omitempty"`
	Writes []string `json:"writes,omitempty"`

	// Gemini CLI
	HTTPURL      string   `json:"httpUrl,omitempty"`
	IncludeTools []string `json:"includeTools,omitzero"`
	ExcludeTools []string `json:"excludeTools,omitempty"`

	// Codex
	EnvVars        []envVar          `json:"env_vars,omitempty"`
	BearerTokenVar string            `json:"bearer_token_env_var,omitempty"`
	HTTPHeaders    map[string]scalar `json:"http_headers,omitempty"`
	EnvHTTPHeaders map[string]string `json:"env_http_headers,omitempty"`
	EnabledTools   []string          `json:"enabled_tools,omitempty"`
	DisabledTools  []string          `json:"disabled_tools,omitempty"`
}

// scalar is a string that people may leave unquoted, such as a port.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if strings.ContainsRune(`"{[n`, rune(data[0])) {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}

// envVar names a variable that Codex passes on: "X" or {name = "X"}.
type envVar struct{ Name string }

func (v *envVar) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, (*struct{ Name string })(v))
	}
	return json.Unmarshal(data, &v.Name)
}

func parseEntry(raw json.RawMessage) (entry, error) {
	var e entry
	err := json.Unmarshal(raw, &e)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		want := map[reflect.Kind]string{reflect.Slice: "a list", reflect.Map: "an object", reflect.Bool: "true or false"}
		return e, fmt.Errorf("%q has the wrong type: expected %s", wrong.Field, cmp.Or(want[wrong.Type.Kind()], "a string"))
	}
	if err != nil {
		return e, errors.New(`expected an object with a "command" or a "url"`)
	}
	return e, nil
}

func (e entry) off() bool { return e.Disabled || e.Enabled != nil && !*e.Enabled }

func (e entry) server(name string, f file) (Server, error) {
	s := Server{
		Name: name, File: f.path,
		Command: e.Command, EnvFile: e.EnvFile, Dir: cmp.Or(e.Cwd, f.dir), URL: cmp.Or(e.HTTPURL, e.URL),
		Env: map[string]string{}, Headers: map[string]string{},
		Share: e.Share == nil || *e.Share, Pin: e.Pin, Reads: e.Reads, Writes: e.Writes,
		IncludeTools: e.IncludeTools, ExcludeTools: append(e.ExcludeTools, e.DisabledTools...),
	}
	if e.EnabledTools != nil {
		s.IncludeTools = e.EnabledTools
	}
	for _, arg := range e.Args {
		s.Args = append(s.Args, string(arg))
	}
	maps.Copy(s.Env, convert[string](e.Env))
	maps.Copy(s.Headers, convert[string](e.Headers))
	maps.Copy(s.Headers, convert[string](e.HTTPHeaders))
	s = s.mapValues(func(v string) string { return f.dialect.translate(v, f.project) })
	// Absolute paths keep their meaning when the entry is imported elsewhere.
	for _, path := range []*string{&s.Dir, &s.EnvFile} {
		if *path != "" && !strings.HasPrefix(*path, "${") {
			*path = under(f.dir, expandTilde(*path))
		}
	}

	for _, v := range e.EnvVars {
		s.Env[v.Name] = cmp.Or(s.Env[v.Name], "${"+v.Name+":-}")
	}
	for header, name := range e.EnvHTTPHeaders {
		s.Headers[header] = "${" + name + ":-}"
	}
	if e.BearerTokenVar != "" {
		s.Headers["Authorization"] = "Bearer ${" + e.BearerTokenVar + "}"
	}
	var err error
	s.Transport, err = e.transport(f.dialect)
	return s, err
}

func (e entry) transport(d dialect) (Transport, error) {
	url := cmp.Or(e.HTTPURL, e.URL)
	var t Transport
	switch strings.ToLower(notInName.ReplaceAllString(strings.ReplaceAll(e.Type, "_", ""), "")) {
	case "stdio":
		t = Stdio
	case "http", "streamablehttp":
		t = HTTP
	case "sse":
		t = SSE
	case "":
		path, _, _ := strings.Cut(url, "?")
		path = strings.TrimSuffix(path, "/")
		switch {
		case e.Command != "" && url != "":
			return "", errors.New(`it has both a "command" and a "url": remove one, or set "type"`)
		case e.Command == "" && url == "":
			return "", errors.New(`it needs a "command" or a "url"`)
		case e.Command != "":
			t = Stdio
		// For Gemini CLI, "url" means SSE and "httpUrl" HTTP; elsewhere the path tells.
		case e.HTTPURL == "" && (d == shell && !strings.HasSuffix(path, "/mcp") || strings.HasSuffix(path, "/sse")):
			t = SSE
		default:
			t = HTTP
		}
	default:
		return "", errors.New(`its "type" must be stdio, http or sse`)
	}
	if t == Stdio && e.Command == "" {
		return "", errors.New(`a stdio server needs a "command"`)
	}
	if t != Stdio && url == "" {
		return "", fmt.Errorf(`an %s server needs a "url"`, t)
	}
	return t, nil
}

func convert[To, From ~string](m map[string]From) map[string]To {
	out := make(map[string]To, len(m))
	for k, v := range m {
		out[k] = To(v)
	}
	return out
}
