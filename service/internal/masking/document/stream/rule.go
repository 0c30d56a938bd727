package stream

import (
	"bytes"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/decode"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/find"
)

// A Change is what a column's rule makes of one value.
type Change struct {
	// Text takes the value's place. It is empty for a blank, and when not masking it
	// may be anything.
	Text     []byte
	Findings []decode.Finding // one, for the whole value
}

// Apply applies a column's rule to a value. The result is false if the value stays:
// it is kept, or is what the rule would make it, so a masked file scans clean. In a
// column that can only hold dates, firstDay is what follows a year: "-01-01".
func (j *Job) Apply(c *column.Column, value []byte, firstDay string) (change Change, changed bool) {
	value = bytes.TrimSpace(value)
	rule, status := c.Rule(), api.StatusValid
	switch {
	case !rule.Removes(), len(value) == 0, rule != column.Blank && (column.IsPlaceholder(value) || column.IsNull(value)):
		return change, false
	case rule == column.Year:
		year, ok := column.YearOf(value)
		if ok && firstDay != "" {
			year += firstDay
		} else if !ok {
			year, status = "[DATE]", api.StatusSuspect
		}
		change.Text = []byte(year)
		if year == string(value) {
			return change, false
		}
	case rule == column.Pseudonym && j.Pseudonym != nil:
		change.Text = j.Pseudonym(c, value)
	}
	match := find.Match{End: len(value), Kind: api.KindColumn, Status: status}
	change.Findings = []decode.Finding{{End: len(value), Match: match, Text: value}}
	return change, true
}

// Apply is [Job.Apply] for a value that the input spells from start to end, and that
// is held or was read since the last Peek. It reports the change, and leaves it to
// the caller to write.
func (s *Stream) Apply(c *column.Column, value []byte, firstDay string, start, end int64) (text []byte, changed bool) {
	s.Exempt(start, end)
	change, changed := s.job.Apply(c, value, firstDay)
	if changed {
		s.report(change.Findings, start, end)
	}
	return change.Text, changed
}
