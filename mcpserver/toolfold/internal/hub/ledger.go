package hub

import (
	"encoding/json"
	"os"
	"slices"
	"sync"

	"example.com/sigilo.git/mcpserver/toolfold/internal/home"
	"example.com/sigilo.git/mcpserver/toolfold/internal/proctree"
)

// A ledger is a file that lists the hub's descendants. If the hub is killed,
// most servers exit on their closed stdin; the next hub ends the others.
// A ledger that cannot be written or read costs only that second chance.
type ledger struct {
	path string

	mu      sync.Mutex
	written []proctree.Process
}

func (l *ledger) update() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now := proctree.Descendants(os.Getpid()); !slices.Equal(now, l.written) {
		data, _ := json.Marshal(now)
		_ = home.Replace(l.path, data, 0o600)
		l.written = now
	}
}

// endLeftovers ends the listed processes that still run, and counts them.
func (l *ledger) endLeftovers() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer os.Remove(l.path)
	var listed []proctree.Process
	data, _ := os.ReadFile(l.path)
	_ = json.Unmarshal(data, &listed)
	return proctree.Kill(listed)
}
