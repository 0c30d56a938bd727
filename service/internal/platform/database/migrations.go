package database

import (
	"io"
	"io/fs"
	"strings"
)

// postgresMigrations leaves WITHOUT ROWID out of each file. Only SQLite knows that
// clause, which has it store a table once, in the order of its key.
type postgresMigrations struct{ fs.FS }

func (f postgresMigrations) Open(name string) (fs.File, error) {
	if !strings.HasSuffix(name, ".sql") {
		return f.FS.Open(name)
	}
	text, err := fs.ReadFile(f.FS, name)
	if err != nil {
		return nil, err
	}
	file, err := f.FS.Open(name)
	return editedFile{file, strings.NewReader(strings.ReplaceAll(string(text), ") WITHOUT ROWID;", ");"))}, err
}

type editedFile struct {
	fs.File
	text io.Reader
}

func (f editedFile) Read(p []byte) (int, error) { return f.text.Read(p) }
