package batch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/sigilo.git/cli/internal/batch/walk"
	"example.com/sigilo.git/sdk/api"
)

// MatchTitles lets each title in the options be in any one of several files. It reads
// files until it has seen them all, so that a misspelt one stops the run before
// anything is written. A pipe cannot be read twice, so beside one, each file needs
// every title.
func (b *Batch) MatchTitles(ctx context.Context, opts *api.FindOptions) error {
	files := slices.DeleteFunc(slices.Clone(b.Entries), func(e walk.Entry) bool { return !e.Readable() })
	hasTitle := slices.ContainsFunc(opts.Columns, func(rule string) bool { return !strings.HasPrefix(rule, "*=") })
	hasPipe := slices.ContainsFunc(files, func(e walk.Entry) bool { return e.Path == walk.Stdin || !e.Mode.IsRegular() })
	if !hasTitle || opts.OptionalColumns || len(files) < 2 || hasPipe {
		return nil
	}
	opts.OptionalColumns = true
	slices.SortStableFunc(files, func(x, y walk.Entry) int { return cmp.Compare(tablesFirst(x), tablesFirst(y)) })
	var missing []string
	for _, e := range files {
		report, err := b.count(ctx, e.Path, *opts)
		switch api.CodeOf(err) {
		case "", api.CodeUnreadable, api.CodeTooLarge, api.CodeInternal: // the run names such a file
		default:
			return err
		}
		if err != nil {
			continue
		}
		if missing == nil {
			missing = report.Missing
		}
		if missing = slices.DeleteFunc(missing, func(title string) bool { return !slices.Contains(report.Missing, title) }); len(missing) == 0 {
			return nil
		}
	}
	if missing == nil {
		return ctx.Err()
	}
	for i, title := range missing {
		missing[i] = strconv.Quote(title)
	}
	return fmt.Errorf("--column: no file has a column or key titled %s; give its whole title, or a position such as #3; `scan --check --column '*=keep' --json` lists the titles", strings.Join(missing, " or "))
}

// tablesFirst is 0 for the files that are worth trying first.
func tablesFirst(e walk.Entry) int {
	if slices.Contains([]string{".csv", ".tsv", ".xlsx", ".dbf", ".json", ".jsonl", ".sql"}, strings.ToLower(filepath.Ext(e.Path))) {
		return 0
	}
	return 1
}

func (b *Batch) count(ctx context.Context, path string, opts api.FindOptions) (api.Report, error) {
	file, err := os.Open(path)
	if err != nil {
		return api.Report{}, err
	}
	defer file.Close()
	return b.env.Reader.Count(ctx, file, opts)
}

// LeftColumns are the columns of a file that are left as they were.
type LeftColumns struct {
	Unhandled  []Unhandled `json:"unhandled,omitempty"`
	Unsearched []string    `json:"unsearched,omitempty"`
}

// Unhandled is a personal column, with the flag that would handle it.
type Unhandled struct {
	api.Unhandled
	Flag string `json:"flag"`
}

const personalFlag = "--kinds personal"

// LeftIn returns the columns that a report says were left.
func LeftIn(report api.Report) LeftColumns {
	left := LeftColumns{Unsearched: report.Unsearched}
	for _, u := range report.Unhandled {
		left.Unhandled = append(left.Unhandled, Unhandled{u, personalFlag})
	}
	return left
}

// NoteLeft says on stderr which columns of entry i were left, unless it has said the
// same of an earlier one.
func (b *Batch) NoteLeft(i int, columns LeftColumns) error {
	note := func(what string, list []string, wayOut string) {
		if text := what + ": " + strings.Join(list, ", ") + wayOut; len(list) > 0 && !b.noted[text] {
			b.noted[text] = true
			b.env.Notef("%s: %s", b.Shown[i], text)
		}
	}
	var personal []string
	for _, u := range columns.Unhandled {
		personal = append(personal, fmt.Sprintf("%s (%s)", u.Column, u.Kind))
	}
	note("personal columns were left", personal, "; add "+personalFlag+", or --column TITLE=blank")
	note("kept without a search", columns.Unsearched, "")
	return nil
}
