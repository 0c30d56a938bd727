// Package config reads which servers to run from toolfold.json and from the
// files of MCP clients. It starts nothing, and writes only toolfold.json and the
// record of which files are trusted. Configs hold secrets, so its errors name
// fields and variables, never values.
package config

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"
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

	URL           string
	Headers       map[string]string
	HeadersHelper string // a shell command that prints more headers

	Share              bool          // true unless the config says "share": false
	Roots              bool          // it is told the caller's roots
	Idle               time.Duration // how long it may run unused; zero for no limit
	OnlyReads          bool          // set by a gateway that serves no writes, not by a file
	Pin, Reads, Writes []string
	Limits

	File    string // the config that declares it
	Plugin  string // the Claude Code plugin that File belongs to, if any
	LockDir string // the folder of the lock that governs it
	Scope   string // the project that it is declared for; empty for all
	Project string // the caller's project: its ${workspaceFolder}, and its root
}

// Key identifies what s runs or reaches: its command, declared environment and
// folder, or its URL and headers, and the project where that matters. It leaves
// out the name and the tool lists, and is safe to store and show.
func (s Server) Key() string {
	identity := []any{s.Transport, s.URL, s.Headers}
	if s.Transport == Stdio || s.HeadersHelper != "" {
		identity = append(identity, s.Command, s.Args, s.HeadersHelper, s.Env, s.EnvFile, s.Dir)
	}
	if s.PerProject() {
		identity = append(identity, s.Roots, s.Project)
	}
	data, _ := json.Marshal(identity) // strings always marshal
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// Definition is Key, whichever project calls. It changes only with the entry.
func (s Server) Definition() string {
	s.Project = ""
	return s.Key()
}

// PerProject reports whether each project has a copy of its own.
func (s Server) PerProject() bool {
	refers := func(value string) bool { return strings.Contains(value, "${workspaceFolder") }
	values := append([]string{s.Command, s.Dir, s.EnvFile, s.URL}, s.Args...)
	values = slices.AppendSeq(slices.AppendSeq(values, maps.Values(s.Env)), maps.Values(s.Headers))
	return s.Roots || slices.ContainsFunc(values, refers)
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
