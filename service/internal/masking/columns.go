package masking

import (
	"bytes"
	"context"
	"io"
	"strconv"
	"strings"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident/charset"
	"example.com/sigilo.git/service/internal/masking/decode"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/find"
	"example.com/sigilo.git/service/internal/platform/memory"
)

// wholePseudonym spells the values of the columns whose rule is pseudonym. One that is
// an identifier, or what its title says, gets the pseudonym that it has in any text.
func wholePseudonym(letters func(api.Kind, string) string) func(*column.Column, []byte) []byte {
	identifiers, personal := finderOf(api.KindAll), finderOf(api.KindPersonal)
	return func(c *column.Column, value []byte) []byte {
		finder, named := identifiers, c.Role.Kinds
		if c.Kind != 0 && c.Fits(value) {
			finder, named = personal, named|c.Kind
		}
		if found := finder.AppendField(nil, value, named); len(found) == 1 && found[0].End-found[0].Start == len(value) {
			spelled, _ := pseudonym(letters)(nil, value, found[0]) // which cannot fail
			return spelled
		}
		if c.Role.Kinds|c.Kind != 0 && !bytes.ContainsAny(value, "0123456789") { // "não informado", on which strangers would join
			return []byte("[COLUMN]")
		}
		return []byte("[COLUMN:" + letters(api.KindColumn, charset.String(value)) + "]")
	}
}

func finderOf(kind api.Kind) *find.Finder {
	finder, _ := find.New(api.FindOptions{Kinds: []api.Kind{kind}}) // a valid one
	return finder
}

// redacted returns a title that may be shown, since it may be data.
func redacted(title string, kind api.Kind) string {
	job := stream.Job{Searcher: decode.Searcher{Finder: finderOf(kind)}}
	return job.SafeName(title)
}

// safeTitle redacts a file's title, as a JSON key may be someone's name.
func safeTitle(title string) string {
	if column.ReadTitle(title).Known {
		return title
	}
	return redacted(title, api.KindPersonal)
}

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
