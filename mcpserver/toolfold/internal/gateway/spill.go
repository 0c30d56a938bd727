package gateway

import (
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"example.com/sigilo.git/mcpserver/toolfold/internal/home"
)

// A spill is a private folder for the results that one gateway has cut. The
// gateway holds a lock in it, so that others can tell if it was killed.
type spill struct {
	mu   sync.Mutex
	dir  string
	lock *flock.Flock
}

func (s *spill) save(extension, data string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dir == "" {
		if err := s.create(); err != nil {
			return "", err
		}
	}
	f, err := os.CreateTemp(s.dir, "*"+extension)
	if err != nil {
		return "", err
	}
	_, err = f.WriteString(data)
	return f.Name(), errors.Join(err, f.Close())
}

func (s *spill) create() error {
	parent, err := home.Path("results")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	if s.dir, err = os.MkdirTemp(parent, ""); err != nil {
		return err
	}
	s.lock = flock.New(filepath.Join(s.dir, "lock"))
	return s.lock.Lock()
}

func (s *spill) remove() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dir != "" {
		s.lock.Close()
		os.RemoveAll(s.dir)
	}
}

// removeOrphans removes the folders of gateways that were killed.
func removeOrphans() {
	parent, _ := home.Path("results")
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		if files, _ := os.ReadDir(dir); len(files) < 2 {
			continue // It holds no result, and may be about to be locked.
		}
		left := spill{dir: dir, lock: flock.New(filepath.Join(dir, "lock"))}
		if free, _ := left.lock.TryLock(); free {
			left.remove()
		}
	}
}
