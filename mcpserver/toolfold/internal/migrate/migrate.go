// Package migrate moves a client's servers into the user's toolfold.json so that
// each keeps its project, its folder and its restrictions, and says what does
// not move. It never writes a client's file.
package migrate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/home"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/lock"
)

// A Move is what an import did.
type Move struct {
	From *config.Setup
	Path string // the user's toolfold.json

	Servers []inventory.Server  // that work, and are now in the file
	Failed  []inventory.Missing // that do not work, or are not trusted
	LeftOut []string            // the others that stay with the client, each with the reason
	// Limited are the restrictions that were added apart from a new entry.
	Limited []config.Server
	// Differences are all that the gateway would not do as the client did.
	Differences []string

	added []config.Server // the entries that are new
}

// Import starts each of the client's servers as opts says, and adds those that work.
func Import(ctx context.Context, client string, opts inventory.Options) (*Move, error) {
	from, err := config.ClientSetup(client)
	if err != nil {
		return nil, err
	}
	if err := unreadable(from.Here); err != nil {
		return nil, fmt.Errorf("nothing was imported, since this file may hold restrictions: %w", err)
	}
	m := &Move{From: from}
	if m.Path, err = home.Path(config.OwnFile); err != nil {
		return nil, err
	}
	if err := m.addServers(ctx, opts); err != nil {
		return nil, err
	}
	// What holds everywhere goes first, so that projects need not repeat it.
	if err := m.addLimits("", from.User); err != nil {
		return nil, err
	}
	if err := m.addLimits(config.Here(), from.Here); err != nil {
		return nil, err
	}
	for _, dir := range slices.Sorted(maps.Keys(from.Others)) {
		if err := m.addLimits(dir, from.Others[dir]); err != nil {
			return nil, err
		}
	}
	return m, m.compare()
}

// unreadable returns the error of a whole file of the client's.
func unreadable(c *config.Config) error {
	for _, p := range c.Problems {
		if filepath.IsAbs(p.Name) {
			return p.Err
		}
	}
	return nil
}

func (m *Move) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(m.Differences, note) {
		m.Differences = append(m.Differences, note)
	}
}

// addServers imports the user's servers, and those of the caller's project.
func (m *Move) addServers(ctx context.Context, opts inventory.Options) error {
	for _, dir := range []string{"", config.Here()} {
		own, err := config.Users(dir)
		if err != nil {
			return err
		}
		candidates := m.candidates(dir != "", own)
		tried, err := inventory.LoadConfigs(ctx, inventory.Sources{}, []*config.Config{candidates}, opts)
		if err != nil {
			return err
		}
		m.Servers, m.Failed = append(m.Servers, tried[0].Servers...), append(m.Failed, tried[0].Missing...)
		for _, s := range tried[0].Servers {
			if _, has := entryFor(own, s.Config); !has {
				m.added = append(m.added, s.Config)
			}
		}
	}
	if m.added == nil {
		return nil
	}
	return config.Append(m.Path, m.added)
}

// candidates returns the servers of one scope that may join own.
func (m *Move) candidates(inProject bool, own *config.Config) *config.Config {
	from := m.From.User
	if inProject {
		from = m.From.Here
	}
	c := new(config.Config)
	for _, p := range from.Problems {
		if !inProject || slices.Contains(from.Local, p.Name) {
			c.Problems = append(c.Problems, p)
		}
	}
	for _, s := range from.Servers {
		old, has := entryFor(own, s)
		unusable := slices.Contains(own.Off, s.Name) || slices.ContainsFunc(own.Problems, func(p config.Problem) bool { return p.Name == s.Name })
		switch {
		case inProject && s.Scope == "":
		case s.Runs("sigilo-mcp"):
			m.LeftOut = append(m.LeftOut, s.Name+": sigilo-mcp has only a few writes, which belong under the client's own permission prompts")
		case has && !same(old, s):
			m.LeftOut = append(m.LeftOut, s.Name+": "+m.Path+" has a different server of that name: rename one")
		case unusable && (!inProject || slices.Contains(own.Local, s.Name)):
			m.LeftOut = append(m.LeftOut, s.Name+": its entry in "+m.Path+" is disabled or broken: remove that first")
		default:
			c.Servers = append(c.Servers, s)
			if has && old.Definition() != s.Definition() {
				m.notef("%s is already in %s, with another folder or other roots than the client gives it. Remove it there, and import again.", s.Name, m.Path)
			}
		}
	}
	return c
}

// entryFor returns the entry in own that stands where s would go.
func entryFor(own *config.Config, s config.Server) (config.Server, bool) {
	old, has := own.Server(s.Name)
	return old, has && (old.Scope == "") == (s.Scope == "")
}

// same reports whether two entries run the same thing, wherever they run it.
func same(a, b config.Server) bool {
	a.Dir, a.Roots = b.Dir, b.Roots
	return a.Definition() == b.Definition()
}

// addLimits makes the file as strict as the client, for a caller in dir or in
// any project. That covers servers that were imported before.
func (m *Move) addLimits(dir string, client *config.Config) error {
	own, err := config.Users(dir)
	if err != nil {
		return err
	}
	var changes []config.Server
	for _, s := range own.Servers {
		want := client.LimitsOn(s.Name)
		if theirs, ok := client.Server(s.Name); ok && same(s, theirs) {
			want = theirs.Limits
		}
		want.Off = dir != "" && m.keepsOut(client, s)
		if !want.Off && isOff(client, s.Name) {
			m.notef(`%s is turned off in the client, but the gateway serves it. To stop that, give it "disabled": true in %s.`, s.Name, m.Path)
		}
		if more := want.Beyond(s.Limits); !more.None() {
			change := config.Server{Name: s.Name, Scope: s.Scope, Limits: more}
			if dir != "" && s.Scope == "" {
				change.Scope = config.ProjectOf(dir)
			}
			changes = append(changes, change)
		}
	}
	if changes == nil {
		return nil
	}
	m.Limited = append(m.Limited, changes...)
	return config.Append(m.Path, changes)
}

// keepsOut reports whether one project does without s, a server of all projects.
// Nothing else is ever turned off: that is also how a user makes way for the
// gateway's copy, and another client may need the server.
func (m *Move) keepsOut(project *config.Config, s config.Server) bool {
	// A plugin's server cannot be removed, only turned off in each project.
	theirs, _ := m.From.User.Server(s.Name)
	madeWay := theirs.Plugin != "" && !slices.ContainsFunc(m.added, func(a config.Server) bool { return a.Name == s.Name })
	return s.Scope == "" && (slices.Contains(project.Local, s.Name) || isOff(project, s.Name) && !isOff(m.From.User, s.Name) && !madeWay)
}

func isOff(c *config.Config, server string) bool {
	return slices.Contains(c.Off, server) || c.LimitsOn(server).Off
}

// compare notes what the import could not make the same.
func (m *Move) compare() error {
	for _, s := range m.Servers {
		m.compareServer(s)
	}
	for _, note := range slices.Concat(m.From.Here.Unkept, m.From.Here.Warnings) {
		m.notef("%s.", strings.ToUpper(note[:1])+note[1:])
	}
	for _, dir := range slices.Sorted(maps.Keys(m.From.Others)) {
		other := m.From.Others[dir]
		if err := unreadable(other); err != nil {
			m.notef("Some restrictions of %s are not known: %v", dir, err)
		}
		if other.Local != nil {
			m.notef("%s has servers of its own (%s). To move any that you have not yet, import there too.", dir, strings.Join(other.Local, ", "))
		}
	}

	if m.From.Here.LimitsOn(config.OwnName).Off {
		m.notef("The client's lists would keep the gateway itself from starting: allow the name %s.", config.OwnName)
	}

	own, err := config.Users("")
	if err != nil {
		return err
	}
	for _, s := range own.Servers {
		if theirs, ok := m.From.User.Server(s.Name); !ok || !same(s, theirs) {
			m.notef("The gateway also serves %s in every project, since %s has it.", s.Name, m.Path)
		}
	}
	if used, _ := config.Own(); used != nil && !slices.Contains(used.Files, m.Path) { // Every other command reports its error.
		m.notef(`Here toolfold reads %s, which needs "inherit": true to add the imported servers.`, strings.Join(used.Files, ", "))
	}
	return nil
}

func (m *Move) compareServer(s inventory.Server) {
	lost := slices.Concat(s.Lost, s.Unlisted)
	for _, t := range s.Tools {
		if t.NeedsTasks() {
			lost = append(lost, t.Name+", which runs only as a task")
		}
	}
	if lost != nil {
		m.notef("%s loses: %s.", s.Name, strings.Join(lost, "; "))
	}
	lockDir := cmp.Or(s.Config.Scope, filepath.Dir(m.Path))
	if s.Lock != nil && s.Config.LockDir != lockDir {
		m.notef("%s does not govern the imported servers: copy it to %s.", s.LockPath, lockDir)
	}
	if _, err := os.Stat(filepath.Join(filepath.Dir(m.Path), lock.FileName)); err == nil && s.Config.Scope != "" {
		m.notef("%s is outside your own lock: a project's servers answer to %s.", s.Name, filepath.Join(lockDir, lock.FileName))
	}
	if s.Config.Plugin != "" {
		m.notef("%s stays at this version of the plugin %s. After an update, remove its entry and import again.", s.Name, s.Config.Plugin)
	}
}
