package hub

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
)

const maxLogSize = 1 << 20

// A logFile holds the hub's events and its servers' standard error. When full,
// it replaces the one older file.
type logFile struct {
	path string
	mu   sync.Mutex
}

func (l *logFile) printf(source, format string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if info, err := os.Stat(l.path); err == nil && info.Size() > maxLogSize {
		_ = os.Rename(l.path, l.path+".old")
	}
	f, err := openLog(l.path)
	if err != nil {
		return // There is nowhere to say so.
	}
	defer f.Close()
	fmt.Fprintln(f, time.Now().Format(time.DateTime), phrase.Printable(source+": "+fmt.Sprintf(format, args...)))
}

func openLog(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
}

// CopyLog writes the hub's log to w, whether or not the hub runs.
func CopyLog(w io.Writer) error {
	f, err := locate()
	if err != nil {
		return err
	}
	for _, name := range []string{logName + ".old", logName} {
		data, err := os.ReadFile(f.path(name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if _, err := w.Write(data); err != nil {
			return err
		}
	}
	return nil
}
