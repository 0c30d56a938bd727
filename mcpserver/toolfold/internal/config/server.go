// Package config reads which servers to run from toolfold.json and from the
// files of MCP clients. It starts nothing and never writes a client's file.
// Configs hold secrets, so its errors name fields and variables, never values.
package config

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
)

// Transport is how a server is reached.
type Transport string

// The transports.
const (
	Stdio Transport = "stdio"
	HTTP  Transport = "http"
	SSE   Transport = "sse"
)

// Server is one entry of a config. Its variables stand unexpanded, in
// toolfold.json's spelling whichever client it came from, until Expand.
type Server struct {
	Name      string
	Transport Transport

	Command string
	Args    []string
	Env     map[string]string
	EnvFile string // Expand folds it into Env
	Dir     string // absolute after Expand

	URL     string
	Headers map[string]string

	Share              bool // true unless the config says "share": false
	Pin, Reads, Writes []string
	// IncludeTools, unless nil, and ExcludeTools are the client's own filter.
	IncludeTools, ExcludeTools []string

	File string // the config that declares it
}

// Key identifies what s runs or reaches: its command, declared environment and
// folder, or its URL and headers. It leaves out the name and the tool lists,
// and is safe to store and show.
func (s Server) Key() string {
	identity := []any{s.Transport, s.URL, s.Headers}
	if s.Transport == Stdio {
		identity = []any{s.Command, s.Args, s.Env, s.EnvFile, s.Dir}
	}
	data, _ := json.Marshal(identity) // strings always marshal
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// Offers reports whether the client's filter lets the tool through.
func (s Server) Offers(tool string) bool {
	return !slices.Contains(s.ExcludeTools, tool) && (s.IncludeTools == nil || slices.Contains(s.IncludeTools, tool))
}

// IsGateway reports whether s starts toolfold. Under a wrapper, the word must
// be followed by "serve", since it may as well be a folder's name.
func (s Server) IsGateway() bool {
	serves := slices.ContainsFunc(strings.Fields(strings.Join(s.Args, " ")), func(word string) bool { return strings.Trim(word, `"'`) == "serve" })
	return programName(s.Command) == "toolfold" || serves && s.Runs("toolfold")
}

// Runs reports whether s starts the named program, directly or through a
// wrapper such as env or sh -c.
func (s Server) Runs(program string) bool {
	words := []string{s.Command}
	if slices.Contains([]string{"env", "sh", "bash", "zsh", "cmd", "go", "wsl"}, programName(s.Command)) {
		words = strings.Fields(strings.Join(s.Args, " "))
	}
	return slices.ContainsFunc(words, func(word string) bool { return programName(word) == program })
}

func programName(word string) string {
	base := filepath.Base(strings.ReplaceAll(strings.Trim(word, `"'`), `\`, "/"))
	return strings.TrimSuffix(strings.ToLower(base), ".exe")
}
