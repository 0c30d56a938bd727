// Package names masks the identifiers in the names of files and folders, and
// keeps the masked names apart. It cannot tell an identifier itself: it asks.
package names

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"example.com/sigilo.git/sdk/api"
)

// A Table holds the masked form of each name that has an identifier.
type Table map[string]string

// Ask has every name in the paths masked, in one call of mask. That is given one
// name to a line, and answers for those that have an identifier.
func Ask(paths []string, mask func(names io.Reader, each func(api.MaskedName) error) error) (Table, error) {
	var lines bytes.Buffer
	var asked []string
	seen := map[string]bool{}
	for _, path := range paths {
		for _, name := range split(path) {
			if !seen[name] {
				seen[name], asked = true, append(asked, name)
				lines.WriteString(plain(name) + "\n")
			}
		}
	}
	table := Table{}
	return table, mask(&lines, func(masked api.MaskedName) error {
		if masked.Line < 1 || masked.Line > len(asked) || strings.Contains(masked.Name, "/") {
			return errors.New("the service gave back a name that fits no file")
		}
		table[asked[masked.Line-1]] = masked.Name
		return nil
	})
}

// plain makes a name one line of valid UTF-8, whatever bytes it has.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, name)
}

func split(path string) []string { return strings.Split(filepath.ToSlash(path), "/") }

// Paths returns the paths with their names masked. Names in one folder that
// mask alike are numbered in the order given; the other names never change.
func (t Table) Paths(paths []string) []string {
	if len(t) == 0 {
		return paths
	}
	folders := map[string]Folder{}
	visit := func(path string, rename func(in Folder, dir, name string) string) string {
		dir, parts := "", split(path)
		for i, name := range parts {
			if folders[dir] == nil {
				folders[dir] = Folder{}
			}
			parts[i] = rename(folders[dir], dir, name)
			dir += name + "/"
		}
		return filepath.FromSlash(strings.Join(parts, "/"))
	}
	for _, path := range paths {
		visit(path, func(in Folder, _, name string) string {
			if t[name] == "" {
				in[strings.ToLower(name)] = 1
			}
			return name
		})
	}
	given := map[string]string{}
	masked := make([]string, len(paths))
	for i, path := range paths {
		masked[i] = visit(path, func(in Folder, dir, name string) string {
			if t[name] == "" {
				return name
			}
			if given[dir+name] == "" {
				given[dir+name] = in.Take(t[name])
			}
			return given[dir+name]
		})
	}
	return masked
}

// A Folder holds its names, each with the last number given to a namesake. It
// ignores case, as the file systems of macOS and Windows do.
type Folder map[string]int

// Take returns name or, if that is taken, the like of name~2.txt.
func (f Folder) Take(name string) string {
	stem := strings.TrimSuffix(name, ".gz")
	stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	key, free := strings.ToLower(name), name
	for f[strings.ToLower(free)] > 0 {
		f[key]++
		free = stem + "~" + strconv.Itoa(f[key]) + name[len(stem):]
	}
	f[strings.ToLower(free)] = 1
	return free
}
