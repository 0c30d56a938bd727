package toolbox

import (
	"os"
	"slices"
	"sync"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
)

// A snapshot is an inventory, and the state of the files that it came from.
type snapshot struct {
	inv          *inventory.Inventory
	listingsDone int
	files        []stamp
	checks       sync.Map // tool id → *check
}

const everyServer = ""

type stamp struct {
	server, path string
	info         os.FileInfo // nil if there was no such file
	unsure       bool        // it may have changed since it was read
}

func (s stamp) stale() bool {
	if s.unsure {
		return true
	}
	now, err := os.Stat(s.path)
	if err != nil || s.info == nil {
		return (err != nil) != (s.info == nil)
	}
	return !os.SameFile(now, s.info) || !now.ModTime().Equal(s.info.ModTime()) || now.Size() != s.info.Size()
}

// snapshot returns an inventory that is up to date for the tool with this id,
// or for all tools if id is empty or unknown.
func (b *Box) snapshot(id string) (*snapshot, error) {
	b.loading.Lock()
	defer b.loading.Unlock()
	b.mu.Lock()
	listingsDone := b.listingsDone
	b.mu.Unlock()
	if s := b.current; s != nil && s.listingsDone == listingsDone && !s.stale(id) {
		return s, nil
	}

	// File times come from a coarser clock than ours.
	began := time.Now().Add(-20 * time.Millisecond)
	inv, err := inventory.Load(b.life, b.opts.Sources, inventory.Options{List: b.knownList, Only: b.opts.Only, OnlyReads: b.opts.OnlyReads})
	if err != nil {
		return nil, err
	}
	s := &snapshot{inv: inv, listingsDone: listingsDone}
	watchFiles := func(server string, paths ...string) {
		for _, path := range paths {
			info, err := os.Stat(path)
			unsure := err == nil && info.ModTime().After(began) && info.ModTime().Before(time.Now())
			s.files = append(s.files, stamp{server, path, info, unsure})
		}
	}
	watch := func(entry config.Server, lockPath string) {
		cachePath, _ := inventory.CachePath(entry)
		watchFiles(entry.Name, lockPath, cachePath)
	}
	watchFiles(everyServer, slices.Concat(inv.Files, b.opts.Sources.Catalogs)...) // One file may limit another's servers.
	for _, server := range inv.Servers {
		watch(server.Config, server.LockPath)
	}
	for _, m := range inv.Missing {
		if m.Config == nil {
			// What would mend it, such as toolfold trust, leaves no mark on these files.
			s.files = append(s.files, stamp{server: m.Name, unsure: true})
		} else {
			watch(*m.Config, m.LockPath)
		}
	}
	b.current = s
	return s, nil
}

func (s *snapshot) stale(id string) bool {
	_, server, known := s.inv.Find(id)
	for _, file := range s.files {
		if (!known || file.server == server.Name || file.server == everyServer) && file.stale() {
			return true
		}
	}
	return len(s.files) == 0
}
