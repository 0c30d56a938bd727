package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/format"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"
)

// A merger takes a project from old plumbing to new.
type merger struct {
	project
	old, new  string // folders
	conflicts int
}

func (m *merger) merge() error {
	if err := m.followMoves(); err != nil {
		return err
	}
	names := slices.Concat(filesIn(m.old), filesIn(m.new))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if err := m.mergeFile(name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// followMoves renames in the project, and in the old plumbing, what the new has
// renamed. A package that moved takes the team's own files along, and its importers follow.
func (m *merger) followMoves() error {
	changes, err := run(filepath.Dir(m.old), "git", "diff", "--no-index", "--find-renames=40%", "--diff-filter=R", "--name-status", "-z", "old", "new")
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) { // 1 says that they differ
		return err
	}
	files, packages := map[string]string{}, map[string]string{}
	for change := range slices.Chunk(strings.Split(changes, "\x00"), 3) {
		if len(change) < 3 {
			break
		}
		from, to := strings.TrimPrefix(change[1], "old/"), strings.TrimPrefix(change[2], "new/")
		files[from] = to
		if !exists(m.new, path.Dir(from)) && path.Base(path.Dir(from)) == path.Base(path.Dir(to)) {
			packages[path.Dir(from)] = path.Dir(to)
		}
	}
	var imports []string
	for from, to := range packages {
		imports = append(imports, `"`+m.module+"/"+from+`"`, `"`+m.module+"/"+to+`"`)
	}
	for _, root := range []string{m.dir, m.old} {
		for _, name := range filesIn(root) {
			to := files[name]
			if moved := packages[path.Dir(name)]; moved != "" {
				to = cmp.Or(to, path.Join(moved, path.Base(name)))
			}
			if err := move(root, name, cmp.Or(to, name), strings.NewReplacer(imports...)); err != nil {
				return err
			}
		}
	}
	return nil
}

func move(root, from, to string, imports *strings.Replacer) error {
	if path.Ext(from) == ".go" {
		text, err := os.ReadFile(filepath.Join(root, from))
		if err != nil {
			return err
		}
		if changed := []byte(imports.Replace(string(text))); !bytes.Equal(changed, text) {
			if sorted, err := format.Source(changed); err == nil {
				changed = sorted
			}
			if err := write(root, from, changed); err != nil {
				return err
			}
		}
	}
	if exists(root, to) { // it stays, or the team has a file of that name
		return nil
	}
	if err := os.MkdirAll(filepath.Join(root, path.Dir(to)), 0o755); err != nil {
		return err
	}
	defer os.Remove(filepath.Join(root, path.Dir(from))) // which fails unless it is empty
	return os.Rename(filepath.Join(root, from), filepath.Join(root, to))
}

func (m *merger) mergeFile(name string) error {
	ours, oursErr := os.ReadFile(filepath.Join(m.dir, name))
	old, oldErr := os.ReadFile(filepath.Join(m.old, name))
	theirs, theirsErr := os.ReadFile(filepath.Join(m.new, name))
	dropped := errors.Is(theirsErr, fs.ErrNotExist)
	layer, _, nested := strings.Cut(name, "/")
	switch missing := errors.Is(oursErr, fs.ErrNotExist); {
	case oursErr != nil && !missing:
		return oursErr
	case theirsErr != nil && !dropped:
		return theirsErr
	case bytes.Equal(old, theirs), bytes.Equal(ours, theirs):
		return nil
	case missing && (oldErr == nil || nested && exists(m.old, layer) && !exists(m.dir, layer)):
		return nil // the team deleted it, or its whole layer
	case path.Base(name) == "go.sum":
		return write(m.dir, name, append(ours, theirs...)) // "go mod tidy" sorts it out
	case dropped && bytes.Equal(ours, old):
		fmt.Println("removed ", name)
		return os.Remove(filepath.Join(m.dir, name))
	case dropped:
		m.conflicts++
		fmt.Println("CONFLICT", name+": the plumbing has dropped it, but you had changed it; move your change, and delete it")
		return nil
	case missing || bytes.Equal(ours, old):
		fmt.Println("updated ", name)
		return write(m.dir, name, theirs)
	case path.Base(name) == "go.mod":
		fmt.Println("merged  ", name)
		return m.mergeRequirements(name, ours, theirs)
	}
	if err := write(m.old, name, old); err != nil { // it may be new on both sides
		return err
	}
	_, err := run(".", "git", "merge-file", "-L", "yours", "-L", "old plumbing", "-L", "new plumbing",
		filepath.Join(m.dir, name), filepath.Join(m.old, name), filepath.Join(m.new, name))
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 && exit.ExitCode() < 128 { // the number of conflicts
		m.conflicts++
		fmt.Println("CONFLICT", name+": both versions are in it, between <<<<<<< and >>>>>>>")
		return nil
	}
	fmt.Println("merged  ", name)
	return err
}

// mergeRequirements takes the later version of each dependency, and of Go. Merged
// as text, neighbouring lines would conflict.
func (m *merger) mergeRequirements(name string, ours, theirs []byte) error {
	file, oursErr := modfile.Parse(name, ours, nil)
	later, theirsErr := modfile.Parse(name, theirs, nil)
	if err := errors.Join(oursErr, theirsErr); err != nil {
		return err
	}
	for _, r := range later.Require {
		isNewer := func(own *modfile.Require) bool {
			return own.Mod.Path == r.Mod.Path && semver.Compare(own.Mod.Version, r.Mod.Version) >= 0
		}
		if !slices.ContainsFunc(file.Require, isNewer) {
			_ = file.AddRequire(r.Mod.Path, r.Mod.Version) // it never fails
		}
	}
	if file.Go != nil && later.Go != nil && semver.Compare("v"+file.Go.Version, "v"+later.Go.Version) < 0 {
		_ = file.AddGoStmt(later.Go.Version) // it has been parsed once
	}
	return write(m.dir, name, modfile.Format(file.Syntax))
}

func exists(root, name string) bool {
	_, err := os.Lstat(filepath.Join(root, name))
	return err == nil
}

func write(root, name string, text []byte) error {
	if err := os.MkdirAll(filepath.Join(root, path.Dir(name)), 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(root, name), text, 0o644)
}
