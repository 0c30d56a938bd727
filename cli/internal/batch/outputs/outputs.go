// Package outputs decides where -o puts each input, and refuses the places that
// would cost the user a file. It writes no file, and knows no identifier: the
// names that it is given are masked already.
package outputs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/sigilo.git/cli/internal/atomicfile"
	"example.com/sigilo.git/cli/internal/batch/names"
	"example.com/sigilo.git/cli/internal/batch/walk"
	"example.com/sigilo.git/sdk/api"
)

// A Plan has a place for each entry of a walk.
type Plan struct {
	out, shownOut string
	entries       []walk.Entry
	rel           []string // each entry's place under out; "" for out itself
}

// New places the entries, whose masked paths are in masked. One file goes to
// out, or into it if out is a folder. One folder becomes out. Several go into it.
// Errors call out shownOut.
func New(entries []walk.Entry, masked []string, several bool, out, shownOut string) (*Plan, error) {
	p := &Plan{filepath.Clean(out), shownOut, entries, make([]string, len(entries))}
	info, err := os.Stat(p.out)
	intoFolder := several || err == nil && info.IsDir() || os.IsPathSeparator(out[len(out)-1])

	top := names.Folder{}
	var above []string // the places of the folders above the entry
	for i, e := range entries {
		name := filepath.Base(masked[i])
		switch {
		case e.Depth > 0:
			p.rel[i] = filepath.Join(above[e.Depth-1], name)
		case !several && e.Mode.IsDir(), !intoFolder:
		case e.Path == walk.Stdin:
			return nil, errors.New("stdin has no name to take in a folder; mask it alone, with -o FILE")
		case name == "." || name == ".." || os.IsPathSeparator(name[0]):
			return nil, fmt.Errorf("%s has no name to take in a folder; give its name, or mask it alone", masked[i])
		default:
			p.rel[i] = top.Take(name)
		}
		above = append(above[:e.Depth], p.rel[i])
	}
	return p, nil
}

// Path returns the place of entry i.
func (p *Plan) Path(i int) string { return filepath.Join(p.out, p.rel[i]) }

// Shown is Path, fit to print.
func (p *Plan) Shown(i int) string { return filepath.Join(p.shownOut, p.rel[i]) }

// Check refuses the plan, before anything is written, if a place is one of the
// given inputs or inside one, or is taken and may not be replaced.
func (p *Plan) Check(given []fs.FileInfo, replace bool) error {
	inputs := fileSet{}
	for _, info := range given {
		inputs.add(info)
	}
	var taken []int
	for i, e := range p.entries {
		if !e.Readable() && !e.Mode.IsDir() {
			continue
		}
		path := p.Path(i)
		info, err := os.Stat(path)
		// Below the top, only a link that is there can lead into the input.
		if (e.Depth == 0 || err == nil && info.IsDir()) && inputs.hold(path) || err == nil && inputs.has(info) {
			return fmt.Errorf("%s is the input or inside it; give -o another place", p.Shown(i))
		}
		if e.Mode.IsDir() {
			if err == nil && !info.IsDir() {
				return fmt.Errorf("%s is a file, and a folder has to go there; give -o another place", p.Shown(i))
			}
		} else if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file, so it is never replaced; give -o another place, or redirect stdout", p.Shown(i))
		} else if err == nil {
			taken = append(taken, i)
		}
	}
	switch {
	case replace || len(taken) == 0:
		return nil
	case len(taken) == 1:
		return fmt.Errorf("%s exists; --force replaces it", p.Shown(taken[0]))
	}
	return fmt.Errorf("%s and %d more exist; --force replaces them", p.Shown(taken[0]), len(taken)-1)
}

// MakeFolders makes the folders of the plan, and those above it.
func (p *Plan) MakeFolders() error {
	for i, e := range p.entries {
		var err error
		if e.Depth == 0 && e.Err == nil {
			err = os.MkdirAll(filepath.Dir(p.Path(i)), 0o777)
		}
		if err == nil && e.Mode.IsDir() {
			var like fs.FileInfo
			if like, err = os.Stat(e.Path); err == nil {
				err = atomicfile.Mkdir(p.Path(i), like)
			}
		}
		if err != nil {
			return fmt.Errorf("cannot make %s: %w", p.Shown(i), api.WithoutPath(err))
		}
	}
	return nil
}

// A fileSet knows a file by any of its paths. The key only narrows the search:
// it is 0 for a folder, and a file's size and time otherwise.
type fileSet map[int64][]fs.FileInfo

func key(info fs.FileInfo) int64 {
	if info.IsDir() {
		return 0
	}
	return info.Size() + info.ModTime().UnixNano()
}

func (s fileSet) add(info fs.FileInfo) { s[key(info)] = append(s[key(info)], info) }

func (s fileSet) has(info fs.FileInfo) bool {
	for _, member := range s[key(info)] {
		if os.SameFile(info, member) {
			return true
		}
	}
	return false
}

// hold reports whether path, which need not exist, is under a folder in the set.
func (s fileSet) hold(path string) bool {
	if len(s[0]) == 0 {
		return false
	}
	dir, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path != filepath.Dir(path) && s.hold(filepath.Dir(path))
	}
	// Join takes a name off while there is one, and then climbs with "..".
	for below := fs.FileInfo(nil); ; dir = filepath.Join(dir, "..") {
		info, err := os.Stat(dir)
		if err != nil || os.SameFile(info, below) {
			return false
		}
		below = info
		if s.has(info) {
			return true
		}
	}
}
