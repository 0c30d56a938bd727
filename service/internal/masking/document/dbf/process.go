package dbf

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/decode"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/find"
)

// shortestPseudonym is the fewest letters that keep a million values apart, most of
// the time.
const shortestPseudonym = 9

// A masker does a job on a table.
type masker struct {
	*Table
	job     *stream.Job
	columns []*column.Column
	editor  decode.Editor
}

// Process does a job on a DBF. If dst is not nil, the masked file goes there.
func Process(ctx context.Context, job *stream.Job, dst io.Writer, src io.Reader) error {
	t, err := Open(src)
	if err != nil {
		return err
	}
	m := &masker{Table: t, job: job, editor: decode.Editor{NoQuotes: true}}
	if err := m.planFields(); err != nil {
		return err
	}
	out := bufio.NewWriterSize(cmp.Or(dst, io.Discard), 256<<10) // which keeps an error for Flush
	_, _ = out.Write(t.header)
	for err = t.Next(); err == nil; err = cmp.Or(ctx.Err(), t.Next()) {
		for i := range t.Fields {
			if err := m.maskField(i); err != nil {
				return err
			}
		}
		if _, err := out.Write(t.record); err != nil {
			return err
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	// No reader shows what follows the last record, so it is not copied.
	switch rest, err := io.Copy(io.Discard, t.in); {
	case err != nil:
		return err
	case rest > 2 && dst == nil:
		job.NotInspected("data after the last record")
	case rest > 0:
		_ = out.WriteByte(0x1A)
	}
	if job.Searcher.Unread {
		job.NotInspected("encoded data")
		job.Searcher.Unread = false
	}
	return out.Flush()
}

// planFields gives each field its column. One that is to hold pseudonyms becomes text.
func (m *masker) planFields() error {
	m.job.Plan.Start()
	var left *column.Column
	for i := range m.Fields {
		f := &m.Fields[i]
		left = m.job.Plan.At(i, []byte(f.Name), left, true)
		m.columns = append(m.columns, left)
		rule := left.Rule()
		switch {
		case f.kind == '0', rule == column.Keep && !f.isRead(): // FoxPro's flags for NULL
		case !f.isRead():
			m.job.NotInspected("the memo or binary field " + m.job.SafeName(f.Name))
		case rule == column.Pseudonym && (!f.isText() || f.end-f.start < shortestPseudonym), rule == column.Year && (!f.isText() || f.end-f.start < 4):
			return api.Errorf(api.CodeUnreadable, "the DBF field %s is too narrow for its rule; blank it, or export the table as CSV", m.job.SafeName(f.Name))
		case f.isText() && (rule == column.Pseudonym || rule == column.Search && m.job.Keyed && left.Role.Kinds&m.job.Searcher.Finder.Kinds() != 0):
			if f.kind != 'C' {
				descriptor := m.header[block*(i+1):]
				f.kind, descriptor[11], descriptor[17] = 'C', 'C', 0
			}
		}
	}
	return nil
}

func (m *masker) maskField(i int) error {
	f, c := m.Fields[i], m.columns[i]
	text := m.Text(f)
	if len(text) == 0 {
		return nil
	}
	var findings []decode.Finding
	var masked []byte
	if c.SkipsSearch() {
		firstDay := map[byte]string{'D': "0101"}[f.kind]
		change, changed := m.job.Apply(c, text, firstDay)
		if !changed || m.job.Placeholder == nil && c.Rule() == column.Pseudonym && isCutPseudonym(text, f) {
			return nil
		}
		findings, masked = change.Findings, fit(change.Text, f.end-f.start)
	} else if findings = m.job.Find(text, c.Role.Kinds|c.Named(text)); len(findings) == 0 {
		return nil
	} else if m.job.Placeholder != nil {
		var err error
		if masked, err = m.replace(f, text, findings); err != nil {
			return err
		}
	}
	part := ""
	if m.job.Emit != nil {
		part = fmt.Sprintf("record %d, %s", m.read, m.job.SafeName(f.Name))
	}
	err := m.job.Report(part, findings)
	m.store(f, masked)
	return err
}

// replace masks a field's text. If that outgrows the field, each placeholder gets only
// the room of what it replaces.
func (m *masker) replace(f Field, text []byte, findings []decode.Finding) ([]byte, error) {
	width, source := f.end-f.start, text
	if f.kind == 'C' && m.codePage != nil { // what stays keeps its code page
		raw := m.record[f.start:f.end]
		source = raw[bytes.Index(m.recode(raw), text):][:len(text)]
	}
	edits, err := m.editor.Mask(findings, m.job.Placeholder)
	if masked := decode.Apply(nil, source, edits); err != nil || len(masked) <= width {
		return masked, err
	}
	edits, err = m.editor.Mask(findings, func(dst, in []byte, match find.Match) ([]byte, error) {
		room := match.End - match.Start
		if room == len(text) {
			room = width
		}
		spelled, err := m.job.Placeholder(nil, in, match)
		return append(dst, fit(spelled, room)...), err
	})
	masked := decode.Apply(nil, source, edits)
	if len(masked) > width { // an escape has grown
		masked = bytes.Repeat([]byte("*"), width)
	}
	return masked, err
}

// fit cuts a placeholder that is too wide to its letters or digits, or else to asterisks.
func fit(placeholder []byte, width int) []byte {
	if len(placeholder) <= width {
		return placeholder
	}
	if i := bytes.LastIndexAny(placeholder, ":_"); i >= 0 && width >= shortestPseudonym {
		letters := placeholder[i+1 : len(placeholder)-1]
		return letters[:min(len(letters), width)]
	}
	if bare := bytes.Join(bytes.FieldsFunc(placeholder, isSeparator), nil); placeholder[0] == '*' && len(bare) <= width {
		return bare
	}
	return bytes.Repeat([]byte("*"), width)
}

func isSeparator(r rune) bool { return r == '.' || r == '-' || r == ' ' }

func isCutPseudonym(text []byte, f Field) bool {
	return len(text) == min(16, f.end-f.start) && !bytes.ContainsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' })
}

// store puts a text in a field. One that is no number empties a number or a date.
func (m *masker) store(f Field, text []byte) {
	raw := m.record[f.start:f.end]
	if !f.isText() {
		clear(raw)
		return
	}
	for i := range raw {
		raw[i] = ' '
	}
	if f.kind == 'C' {
		copy(raw, text)
	} else if decode.IsNumeral(text) && len(bytes.Trim(text, "0123456789.")) == 0 {
		copy(raw[len(raw)-len(text):], text)
	}
}
