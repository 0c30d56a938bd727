package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/jsontree"
)

// entry is a server as written, with every client's spelling of each field.
type entry struct {
	Type          string            `json:"type,omitempty"`
	Command       command           `json:"command,omitzero"`
	Args          []scalar          `json:"args,omitempty"`
	Env           map[string]scalar `json:"env,omitempty"`
	EnvFile       string            `json:"envFile,omitempty"`
	Cwd           string            `json:"cwd,omitempty"`
	URL           string            `json:"url,omitempty"`
	Headers       map[string]scalar `json:"headers,omitempty"`
	HeadersHelper string            `json:"headersHelper,omitempty"`

	// toolfold.json
	Share  *bool    `json:"share,omitempty"`
	Roots  bool     `json:"roots,omitempty"`
	Idle   string   `json:"idle,omitempty"`
	Pin    []string `json:"pin,omitempty"`
	Reads  []string `json:"reads,omitempty"`
	Writes []string `json:"writes,omitempty"`

	HTTPURL     string            `json:"httpUrl,omitempty"`     // Gemini CLI
	ServerURL   string            `json:"serverUrl,omitempty"`   // Windsurf
	Environment map[string]scalar `json:"environment,omitempty"` // OpenCode

	// Codex
	EnvVars        []envVar          `json:"env_vars,omitempty"`
	BearerTokenVar string            `json:"bearer_token_env_var,omitempty"`
	HTTPHeaders    map[string]scalar `json:"http_headers,omitempty"`
	EnvHTTPHeaders map[string]string `json:"env_http_headers,omitempty"`

	filter
}

// filter is the part of an entry that can only forbid.
type filter struct {
	Disabled     bool     `json:"disabled,omitempty"`
	Enabled      *bool    `json:"enabled,omitempty"`
	IncludeTools []string `json:"includeTools,omitzero"`
	ExcludeTools []string `json:"excludeTools,omitempty"`
	Ask          []string `json:"ask,omitempty"`

	DisabledTools []string `json:"disabledTools,omitempty"` // Windsurf
	Tools         toolsKey `json:"tools,omitzero"`

	// Codex
	CodexEnabled  []string `json:"enabled_tools,omitempty"`
	CodexDisabled []string `json:"disabled_tools,omitempty"`
	CodexApproval string   `json:"default_tools_approval_mode,omitempty"`
}

// isFilter reports whether an entry does nothing but forbid.
func isFilter(raw json.RawMessage) bool { return strayKeys[filter](raw) == nil }

func (f filter) limits() Limits {
	l := Limits{Off: f.Disabled || f.Enabled != nil && !*f.Enabled, IncludeTools: f.IncludeTools, ExcludeTools: f.ExcludeTools, Ask: f.Ask}.
		And(Limits{IncludeTools: f.CodexEnabled, ExcludeTools: slices.Concat(f.DisabledTools, f.CodexDisabled)}).
		And(Limits(f.Tools))
	if asks(f.CodexApproval) {
		l.Ask = []string{"*"}
	}
	return l
}

// asks reports whether one of Codex's approval modes demands a prompt. A list of
// names cannot say "writes", so that mode counts for every tool.
func asks(mode string) bool { return mode == "prompt" || mode == "writes" }

// toolsKey is Copilot CLI's list of tools to keep, or Codex's table of settings for each.
type toolsKey Limits

func (t *toolsKey) UnmarshalJSON(data []byte) error {
	var one string
	var list []string
	var table map[string]struct {
		Enabled  *bool
		Approval string `json:"approval_mode"`
	}
	switch {
	case json.Unmarshal(data, &list) == nil:
		if !slices.Contains(list, "*") {
			t.IncludeTools = list
		}
	case json.Unmarshal(data, &one) == nil:
		t.IncludeTools = strings.Split(strings.ReplaceAll(one, " ", ""), ",")
	case json.Unmarshal(data, &table) == nil:
		for _, name := range slices.Sorted(maps.Keys(table)) {
			if tool := table[name]; tool.Enabled != nil && !*tool.Enabled {
				t.ExcludeTools = append(t.ExcludeTools, name)
			} else if asks(tool.Approval) {
				t.Ask = append(t.Ask, name)
			}
		}
	}
	return nil // In any other shape it describes the tools, and forbids none.
}

// command is a program's name. OpenCode gives a list that has the arguments
// too, and older versions of Zed an object.
type command struct {
	Path string
	Args []scalar
	Env  map[string]scalar
}

func (c *command) UnmarshalJSON(data []byte) error {
	type plain command
	switch data[0] {
	case '{':
		return json.Unmarshal(data, (*plain)(c))
	case '[':
		err := json.Unmarshal(data, &c.Args)
		if len(c.Args) > 0 {
			c.Path, c.Args = string(c.Args[0]), c.Args[1:]
		}
		return err
	}
	return json.Unmarshal(data, &c.Path)
}

func (c command) MarshalJSON() ([]byte, error) { return json.Marshal(c.Path) }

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
		return e, fmt.Errorf("%q has the wrong type: expected %s", strings.TrimPrefix(wrong.Field, "filter."), cmp.Or(want[wrong.Type.Kind()], "a string"))
	}
	if err != nil {
		return e, errors.New(`expected an object with a "command" or a "url"`)
	}
	return e, nil
}

// harmless are clients' keys that neither restrict a server nor change what it is.
var harmless = strings.Fields(`description name note comment icon version gallery source dev required trust alwaysAllow
	autoApprove alwaysLoad timeout startup_timeout_sec startup_timeout_ms tool_timeout_sec supports_parallel_tool_calls`)

// strayKeys lists the keys of an object that are neither fields of T, nor
// harmless, nor comments.
func strayKeys[T any](object json.RawMessage) (stray []string) {
	known := slices.Clone(harmless)
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		known = append(known, name)
	}
	for _, m := range jsontree.Parse(object).Members() {
		isComment := strings.IndexAny(m.Key, "/_$#") == 0
		if !isComment && !slices.ContainsFunc(known, func(name string) bool { return strings.EqualFold(name, m.Key) }) {
			stray = append(stray, m.Key)
		}
	}
	return stray
}
