// Package transcript finds the calls of MCP tools in the conversations that
// Claude Code, Codex and Gemini CLI keep on disk.
//
// A transcript holds whatever the user and the tools said, secrets included. So
// nothing leaves this package but times, counts, and ids that the caller gave
// it, and no error quotes a file's content.
package transcript

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
)

// Clients are those whose transcripts can be read.
var Clients = []string{"claude-code", "codex", "gemini"}

// A Query says what to look for.
type Query struct {
	Client string
	Since  time.Time // zero for all that is kept
	Names  *Names
	// Found is told of each call once, however many transcripts repeat it.
	Found func(id string, at time.Time)
}

// Summary is what the transcripts hold besides the calls that were found.
type Summary struct {
	First        time.Time // of any record, even one before Since; zero if there is none
	ActiveDays   int       // since then, on which the client was used
	AnyCall      bool      // false if not even a built-in tool was called, as when the format has changed
	UnknownCalls int       // calls of MCP tools that Names lacks
	Damaged      int       // lines that were passed over
}

type reading struct {
	Query
	Summary
	ctx           context.Context
	files         []*file
	days          map[int64]bool
	seen, unknown idSet
	err           error // the first file that could not be read
}

// Read goes through one client's transcripts. Its memory grows by eight bytes
// for each call, and not with the files' size. If a file cannot be read, it
// goes on with the rest, and returns the error at the end.
func Read(ctx context.Context, q Query) (Summary, error) {
	r := &reading{Query: q, ctx: ctx, days: map[int64]bool{}}
	r.list()
	for _, f := range r.files {
		if f.modified.Before(q.Since) {
			r.active(f.modified)
		} else {
			r.read(f)
		}
	}
	r.ActiveDays = len(r.days)
	return r.Summary, cmp.Or(ctx.Err(), r.err)
}

func (r *reading) fail(err error) {
	if r.err == nil && !errors.Is(err, fs.ErrNotExist) { // Clients remove old files at any time.
		r.err = err
	}
}

func (r *reading) active(at time.Time) {
	if r.First.IsZero() || at.Before(r.First) {
		r.First = at
	}
	if !at.Before(r.Since) {
		r.days[Day(at)] = true
	}
}

// Day numbers the day that holds t.
func Day(t time.Time) int64 { return t.Unix() / (24 * 60 * 60) }

func (r *reading) read(f *file) {
	if f.done {
		return
	}
	f.done = true
	opened, err := os.Open(f.path)
	if err != nil {
		r.fail(err)
		return
	}
	defer opened.Close()
	var text io.Reader = opened
	if strings.HasSuffix(f.path, ".zst") {
		unpacked, err := zstd.NewReader(opened, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(64<<20))
		if err != nil {
			r.fail(err)
			return
		}
		defer unpacked.Close()
		text = unpacked
	}
	c := &conversation{reading: r, now: f.modified}
	err = c.records(text, strings.HasSuffix(f.path, ".json"))
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		r.fail(err)
	} else if err != nil {
		r.Damaged++
	}
}

// A conversation is one file that is being read.
type conversation struct {
	*reading
	now time.Time // of the last record that had a time
}

// stamp notes a record's time, if it has one. One that is no time is damage.
func (c *conversation) stamp(text string) (ok bool) {
	if text == "" {
		return true
	}
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		c.Damaged++
		return false
	}
	c.now = at
	c.active(at)
	return true
}

// call counts a call of the tool that the client knows by name. A resumed or
// forked conversation repeats its calls, with their ids.
func (c *conversation) call(callID, name string) {
	c.AnyCall = true
	if callID == "" {
		callID = c.now.UTC().String()
	}
	recent := !c.now.Before(c.Since)
	id := c.Names.find(name)
	switch {
	case id == "":
		if c.Names.isUnknownTool(name) && c.unknown.add(callID) && recent {
			c.UnknownCalls++
		}
	case c.seen.add(callID+"\x00"+id) && recent:
		c.Found(id, c.now)
		if c.unknown.has(callID) { // Codex records a call twice, at first by a name that it may have cut.
			c.UnknownCalls = max(c.UnknownCalls-1, 0)
		}
	}
}
