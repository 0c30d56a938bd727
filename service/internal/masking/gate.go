package masking

import (
	"context"
	"io"
	"strconv"
	"strings"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/platform/memory"
)

// noSuchColumn names the titles that matched nothing. It lists none of the file's own:
// the first row may be data.
func noSuchColumn(titles []string, where string) error {
	var quoted []string
	for _, title := range titles[:min(len(titles), 10)] {
		quoted = append(quoted, strconv.Quote(printable(redacted(title, api.KindAll), maxItem)))
	}
	return api.Invalidf("column", "no column or key%s is titled %s; correct the title, or give a position such as #3", where, strings.Join(quoted, " or "))
}

// maxHeld is how much output may wait for a title.
const maxHeld = 64 << 20

// A gate holds the output back until every title has matched, so that a misspelt one
// never lets its column out.
type gate struct {
	ctx   context.Context
	dst   io.Writer
	rules *column.Rules
	held  [][]byte
	size  int
}

func (g *gate) Write(p []byte) (int, error) {
	missing := g.rules.Missing()
	if len(missing) == 0 {
		if err := g.open(); err != nil {
			return 0, err
		}
		return g.dst.Write(p)
	}
	if g.size += len(p); g.size > maxHeld {
		return 0, noSuchColumn(missing, " in the first "+strconv.Itoa(maxHeld>>20)+" MB")
	}
	g.held = append(g.held, append([]byte(nil), p...))
	return len(p), memory.Reserve(g.ctx, int64(len(p)))
}

func (g *gate) open() error {
	for ; len(g.held) > 0; g.held = g.held[1:] {
		if _, err := g.dst.Write(g.held[0]); err != nil {
			return err
		}
	}
	return nil
}
