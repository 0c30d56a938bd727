package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/tailscale/hujson"

	"example.com/sigilo.git/mcpserver/toolfold/internal/home"
	"example.com/sigilo.git/mcpserver/toolfold/internal/textfile"
)

// Append adds servers, with their variables unexpanded, to the toolfold.json at
// path, which it makes if need be. What the file has stays as it was written,
// comments included. Only the user can read the result.
func Append(path string, servers []Server) error {
	text, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = []byte("{\n  \"mcpServers\": {\n  }\n}\n"), nil
	}
	if err != nil {
		return err
	}
	document, err := hujson.Parse(text)
	var section *hujson.Object
	if found := document.Find("/mcpServers"); err == nil && found != nil {
		section, _ = found.Value.(*hujson.Object)
	}
	if section == nil {
		return fmt.Errorf(`%s has no "mcpServers" object to add to`, path)
	}
	for _, s := range servers {
		if slices.ContainsFunc(section.Members, func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == s.Name }) {
			return fmt.Errorf("%s already has an entry named %q: remove it first", path, s.Name)
		}
		var b bytes.Buffer
		enc := json.NewEncoder(&b)
		enc.SetEscapeHTML(false)
		enc.SetIndent("    ", "  ")
		if err := enc.Encode(s.entry()); err != nil {
			return err
		}
		value, err := hujson.Parse(append([]byte(" "), bytes.TrimSpace(b.Bytes())...))
		if err != nil {
			return err
		}
		name := hujson.Value{BeforeExtra: hujson.Extra("\n    "), Value: hujson.String(s.Name)}
		section.Members = append(section.Members, hujson.ObjectMember{Name: name, Value: value})
	}
	return home.WritePrivate(path, document.Pack())
}

func (s Server) entry() entry {
	e := entry{Pin: s.Pin, Reads: s.Reads, Writes: s.Writes, IncludeTools: s.IncludeTools, ExcludeTools: s.ExcludeTools}
	if s.Transport == Stdio {
		e.Command, e.Env, e.EnvFile, e.Cwd = s.Command, convert[scalar](s.Env), s.EnvFile, s.Dir
		for _, arg := range s.Args {
			e.Args = append(e.Args, scalar(arg))
		}
	} else {
		e.Type, e.URL, e.Headers = string(s.Transport), s.URL, convert[scalar](s.Headers)
	}
	if !s.Share {
		e.Share = new(false)
	}
	return e
}
