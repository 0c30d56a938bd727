// Package lock reads and writes toolfold.lock, a team's record of the tools
// that it has reviewed, and keeps a local copy of each reviewed definition. What
// a status permits is for package policy to say.
package lock

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/home"
	"example.com/sigilo.git/mcpserver/toolfold/internal/jsontree"
	"example.com/sigilo.git/mcpserver/toolfold/internal/textfile"
)

// FileName is the lock's name beside a config or a catalog.
const FileName = "toolfold.lock"

const version = 1

// Status is where a tool stands with the team.
type Status string

// The statuses. Only people set the last three.
const (
	Active     Status = "active"
	Deprecated Status = "deprecated"
	Staging    Status = "staging"
	Blocked    Status = "blocked"
)

// ParseStatus reads a status as people type it.
func ParseStatus(text string) (Status, error) {
	s := Status(strings.ToLower(strings.TrimSpace(text)))
	if !slices.Contains([]Status{Active, Deprecated, Staging, Blocked}, s) {
		return "", fmt.Errorf("the status %q, not active, deprecated, staging or blocked", s)
	}
	return s, nil
}

// Entry is the record of one tool. Its dates are YYYY-MM-DD.
type Entry struct {
	Hash     string `json:"hash"`
	Status   Status `json:"status"`
	Added    string `json:"added"`
	AddedBy  string `json:"added_by"`
	Reviewed string `json:"reviewed"`
}

// Lock maps tool ids to their records.
type Lock struct {
	Version int              `json:"version"`
	Tools   map[string]Entry `json:"tools"`
}

// Read returns the lock at path, or nil if there is no such file. A lock that
// is not fully understood is an error: guessing could unblock a tool.
func Read(path string) (*Lock, error) {
	data, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	l, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; repair the lock, or restore it from version control", path, err)
	}
	return l, nil
}

func parse(data []byte) (*Lock, error) {
	data, err := textfile.JSON(data)
	if err != nil {
		return nil, err
	}
	var file struct {
		Version int
		Tools   json.RawMessage
	}
	if err := json.Unmarshal(data, &file); err != nil || file.Version != version {
		return nil, fmt.Errorf(`this toolfold reads only {"version":%d,"tools":{…}}`, version)
	}
	tools := jsontree.Parse(file.Tools)
	if tools.Type() != "object" {
		return nil, errors.New(`"tools" is not a JSON object`)
	}
	l := &Lock{Version: version, Tools: map[string]Entry{}}
	for _, m := range tools.Members() {
		if _, twice := l.Tools[m.Key]; twice {
			return nil, fmt.Errorf("%q is there twice", m.Key)
		}
		var e Entry
		if json.Unmarshal(m.Value.Raw(), &e) != nil {
			return nil, fmt.Errorf("%q must be an object of strings", m.Key)
		}
		if e.Status, err = ParseStatus(string(e.Status)); err != nil {
			return nil, fmt.Errorf("%q has %w", m.Key, err)
		}
		l.Tools[m.Key] = e
	}
	return l, nil
}

// Write saves l with its ids sorted, so that a review is a small diff.
func (l *Lock) Write(path string) error {
	data, err := json.MarshalIndent(l, "", "  ")
	if err != nil {
		return err
	}
	return home.Replace(path, append(data, '\n'), 0o644)
}

// Gone lists the active entries that match none of tools. The entries of the
// servers that are down do not count, since nothing is known of them.
func (l *Lock) Gone(tools []catalog.Tool, down []string) []string {
	present := make(map[string]bool, len(tools))
	for _, t := range tools {
		present[t.ID()] = true
	}
	var gone []string
	for id, e := range l.Tools {
		isDown := func(server string) bool { return strings.HasPrefix(id, server+"/") }
		if e.Status == Active && !present[id] && !slices.ContainsFunc(down, isDown) {
			gone = append(gone, id)
		}
	}
	slices.Sort(gone)
	return gone
}

// Update returns old, which may be nil, after a review of tools by the named
// person. A status that people set stays even when its tool is gone, so that a
// blocked tool cannot come back as a new one.
func Update(old *Lock, tools []catalog.Tool, down []string, by string, now time.Time) *Lock {
	l := &Lock{Version: version, Tools: map[string]Entry{}}
	if old != nil {
		maps.Copy(l.Tools, old.Tools)
	}
	for _, id := range l.Gone(tools, down) {
		delete(l.Tools, id)
	}
	for _, t := range tools {
		l.Set(t, cmp.Or(l.Tools[t.ID()].Status, Active), by, now)
	}
	return l
}

// Set records that the named person has reviewed t as it stands, and given it a status.
func (l *Lock) Set(t catalog.Tool, status Status, by string, now time.Time) {
	today := now.Format(time.DateOnly)
	e, known := l.Tools[t.ID()]
	if !known {
		e = Entry{Added: today, AddedBy: by}
	}
	e.Hash, e.Status, e.Reviewed = t.Hash(), status, today
	l.Tools[t.ID()] = e
}
