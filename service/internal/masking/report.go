package masking

import (
	"fmt"
	"strings"
	"unicode"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/decode"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/stream"
)

// A report travels in an HTTP header, which has room for 3,000 bytes. The counts take
// up to 600, and the lists share the rest.
const (
	room    = 2000
	maxItem = 160
)

func newReport(job *stream.Job) api.Report {
	r := api.Report{Counts: job.Counts()}
	notes, uninspected := job.Plan.Notes, job.Uninspected
	if len(job.LeftOut) > 0 { // for callers that know only this list
		uninspected = append([]string{"the files that were left out"}, uninspected...)
	}
	lists := 0
	for _, n := range []int{len(uninspected), len(job.LeftOut), len(notes.Kept), len(notes.Unhandled)} {
		lists += min(n, 1)
	}
	share := room / max(1, lists)
	r.Uninspected, r.LeftOut = shorten(uninspected, share, nil), shorten(job.LeftOut, share, nil)
	r.Unsearched = shorten(notes.Kept, share, safeTitle)

	// Each kind is named, even where its columns are too many to be.
	named := map[api.Kind]bool{}
	for _, u := range notes.Unhandled {
		u.Column = printable(safeTitle(u.Column), maxItem/4)
		if share -= jsonSize(u.Column) + len(`{"column":,"kind":"address"}`); share > 0 || !named[u.Kind] {
			r.Unhandled, named[u.Kind] = append(r.Unhandled, u), true
		}
	}
	return r
}

// shorten fits a list of names into so many bytes, and counts those that do not fit.
func shorten(names []string, size int, redact func(string) string) (short []string) {
	for i, name := range names {
		if redact != nil {
			name = redact(name)
		}
		name = printable(name, maxItem)
		if size -= jsonSize(name); size < 0 && i > 0 {
			return append(short, fmt.Sprintf("and %d more", len(names)-i))
		}
		short = append(short, name)
	}
	return short
}

// printable cuts a name to a jsonSize, and leaves no character that a terminal would act on.
func printable(name string, most int) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || r > 0xFFFF {
			r = '?'
		}
		if most -= jsonSize(string(r)) - jsonSize(""); most < 0 {
			return -1
		}
		return r
	}, name)
}

// jsonSize is the most that a text takes in a list, in JSON that is all ASCII.
func jsonSize(text string) int {
	size := len(`"",`)
	for _, r := range text {
		size++
		if r > '~' || strings.ContainsRune(`"\<>&`, r) {
			size += len(`u0000`)
		}
	}
	return size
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
