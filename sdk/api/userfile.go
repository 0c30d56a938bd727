package api

import (
	"bytes"
	"errors"
	"os"
)

// TrimBOM removes the byte-order mark that Windows programs put before UTF-8.
func TrimBOM(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\ufeff")) }

// WithoutPath returns the cause of a file operation's error, without the paths
// that it quotes: a file's name can be as private as its content. An [Error]
// quotes none, and is returned whole so that it keeps its code.
func WithoutPath(err error) error {
	if CodeOf(err) != "" {
		return err
	}
	if e, ok := errors.AsType[*os.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
