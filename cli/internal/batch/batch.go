// Package batch runs a command over files and folders: it lists them, sends
// several to the service at once, and reports on them in order. It prints a
// file's name only after the service has masked it.
package batch

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/sigilo.git/cli/internal/batch/names"
	"example.com/sigilo.git/cli/internal/batch/walk"
	"example.com/sigilo.git/cli/internal/console"
	"example.com/sigilo.git/sdk/api"
)

// Kinds are the kinds that can be looked for, in the order we print them.
var Kinds = []api.Kind{
	api.KindCPF, api.KindCNS, api.KindCNPJ, api.KindPIS, api.KindPhone, api.KindEmail,
	api.KindName, api.KindDate, api.KindAddress, api.KindColumn,
}

// A Batch is the files of one command line, and what was found in them so far.
type Batch struct {
	env     *console.Env
	stdout  fs.FileInfo // nil if it is no file
	Entries []walk.Entry
	Shown   []string // the entries' paths, fit to print
	Names   names.Table

	Strict bool // what was not inspected is a failure
	Raw    bool // files go to stdout as they are, so one at a time
	// Left, if set, is told of each file that has columns which were kept or not handled.
	Left  func(i int, columns LeftColumns) error
	noted map[string]bool

	Totals     map[api.Kind]api.Tally
	read, left int // files that were read to their end, and that were not
}

// New lists the files under paths, and has their names masked, and those in
// others, as opts says.
func New(ctx context.Context, env *console.Env, paths, exclude []string, opts api.MaskOptions, others ...string) (*Batch, error) {
	if len(paths) == 0 {
		paths = []string{walk.Stdin}
	}
	entries, err := walk.List(ctx, paths, exclude)
	if err != nil {
		return nil, err
	}
	b := &Batch{env: env, stdout: Stat(env.Stdout), Entries: entries, Totals: map[api.Kind]api.Tally{}, noted: map[string]bool{}}
	for _, e := range entries {
		b.Shown = append(b.Shown, e.Path)
	}
	how := api.NameOptions{Kinds: opts.Kinds, ValidOnly: opts.ValidOnly, Style: opts.Style}
	b.Names, err = names.Ask(append(others, b.Shown...), func(src io.Reader, each func(api.MaskedName) error) error {
		report, err := env.Reader.MaskNames(ctx, src, how, each)
		for kind := range report.Counts {
			b.Totals[kind] = api.Tally{}
		}
		return err
	})
	b.Shown = b.Names.Paths(b.Shown)
	return b, err
}

// NothingRead reports whether there were files, and none could be read.
func (b *Batch) NothingRead() bool { return b.read == 0 && b.left > 0 }

// NoteNames says so if the name of a file or folder holds an identifier.
func (b *Batch) NoteNames() (found bool) {
	var named []string
	for i, e := range b.Entries {
		if e.Err == nil && b.Names[filepath.Base(e.Path)] != "" {
			named = append(named, b.Shown[i])
		}
	}
	if len(named) == 1 {
		b.env.Notef("%s: its name holds an identifier", named[0])
	} else if len(named) > 1 {
		b.env.Notef("%s and %d more: their names hold identifiers", named[0], len(named)-1)
	}
	return len(named) > 0
}

// Summarize tells a person what was found, and what was not looked for.
func (b *Batch) Summarize(verb string) {
	if b.read == 0 || !console.IsTerminal(b.env.Stderr) {
		return
	}
	var found []string
	var suspects int64
	for _, kind := range Kinds {
		if tally, ok := b.Totals[kind]; ok {
			found = append(found, fmt.Sprintf("%d %s", tally.Valid+tally.Suspect, kind))
			suspects += tally.Suspect
		}
	}
	files := fmt.Sprintf("%d files", b.read)
	if b.left > 0 {
		files = fmt.Sprintf("%d of %d files", b.read, b.read+b.left)
	} else if b.read == 1 {
		files = "1 file"
	}
	caveat := "people's names were not looked for"
	if _, ok := b.Totals[api.KindName]; ok {
		caveat = "a name in free text can be missed"
	}
	b.env.Notef("%s %s (%d suspect) in %s; %s", verb, strings.Join(found, ", "), suspects, files, caveat)
}

// Stat describes the file behind a stream. It returns nil if there is none.
func Stat(stream any) fs.FileInfo {
	if f, ok := stream.(*os.File); ok {
		if info, err := f.Stat(); err == nil {
			return info
		}
	}
	return nil
}
