package lock

import (
	"os"
	"regexp"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/home"
)

// A lock holds only hashes. To show what has changed, toolfold keeps the
// definitions that matched them in its own folder, each named by its hash.

func reviewedPath(hash string) (string, error) {
	return home.Path("reviewed", strings.TrimPrefix(hash, "sha256:")+".json")
}

// Remember keeps those of tools that are as l has them. In a read-only home it
// keeps none, and drift is only shown in less detail.
func (l *Lock) Remember(tools []catalog.Tool) {
	for _, t := range tools {
		hash := t.Hash()
		path, err := reviewedPath(hash)
		if info, absent := os.Stat(path); err == nil && (absent != nil || info.Size() == 0) && l.Tools[t.ID()].Hash == hash {
			home.WriteDisposable(path, t.Raw)
		}
	}
}

// Reviewed returns t as it was when l accepted it, if this machine saw it so.
func (l *Lock) Reviewed(t catalog.Tool) (catalog.Tool, bool) {
	hash := l.Tools[t.ID()].Hash
	if !isHash.MatchString(hash) {
		return catalog.Tool{}, false
	}
	path, _ := reviewedPath(hash)
	raw, _ := os.ReadFile(path)
	old, err := catalog.ParseTool(t.Server, raw)
	return old, err == nil && old.Hash() == hash
}

// isHash keeps a lock, which comes with a repository, from naming another file.
var isHash = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)
