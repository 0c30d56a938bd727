package config

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"example.com/sigilo.git/mcpserver/toolfold/internal/home"
	"example.com/sigilo.git/mcpserver/toolfold/internal/textfile"
)

// Trust accepts the present content of a project's config, and returns it.
// Any edit to the file takes the trust away.
func Trust(path string) (*Config, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	c, err := Read(path)
	if err != nil {
		return nil, err
	}
	record, content, err := trustRecord(path, text)
	if err != nil {
		return nil, err
	}
	return c, home.WritePrivate(record, content)
}

// checkTrust takes the text that is about to be parsed, so that the file cannot
// change between the check and its use.
func checkTrust(path string, text []byte) error {
	record, want, err := trustRecord(path, text)
	if err != nil {
		return err
	}
	got, err := os.ReadFile(record)
	switch {
	case err != nil:
		return fmt.Errorf("not trusted yet: read the file, then run: toolfold trust %s", path)
	case !bytes.Equal(got, want):
		return fmt.Errorf("changed since it was trusted: read the file, then run: toolfold trust %s", path)
	}
	return nil
}

// trustRecord names one file for each config. The folder is part of what is
// trusted, because the same relative command is another program elsewhere.
func trustRecord(path string, text []byte) (record string, content []byte, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return "", nil, err
	}
	dir, err := filepath.EvalSymlinks(baseDir(path))
	if err != nil {
		return "", nil, err
	}
	place := dir + "\x00" + path[len(baseDir(path)):]
	record, err = home.Path("trust", fmt.Sprintf("%x", sha256.Sum256([]byte(place))))
	return record, fmt.Appendf(nil, "v1 sha256:%x\n", sha256.Sum256(text)), err
}
