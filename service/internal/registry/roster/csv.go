package roster

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"strings"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident/charset"
	"example.com/sigilo.git/service/internal/masking/document/markup"
	"example.com/sigilo.git/service/internal/masking/document/table"
)

// Limits on one row of a CSV file.
const (
	maxRowBytes = 1 << 20
	maxRowLines = 250 // that quoted cells can spread it over
)

const (
	rejectQuote = "a quote opens a cell and does not close it; remove the quote"
	rejectWide  = "the row has more cells than the header; put quotes around any cell with a separator in it"
	rejectLong  = "the row is longer than 1 MB"
)

// A csvReader splits text into records. It is not encoding/csv because that
// lets one stray quote swallow the rows after it, and knows no bare CR.
type csvReader struct {
	scanner   *bufio.Scanner
	separator string
	// isRow, if set, tells a patient's row from a line inside a quoted cell.
	isRow func(cells []string) bool

	ahead []string // lines that were read, and not yet used
	line  int      // the last one that was used
}

// tooLong stands for a line past maxRowBytes. No line can be equal to it.
const tooLong = "\n"

func newCSVReader(text io.Reader, separator byte) *csvReader {
	r := &csvReader{scanner: bufio.NewScanner(text), separator: string(separator)}
	r.scanner.Buffer(make([]byte, 64<<10), 2*maxRowBytes)
	skipping := false
	r.scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		end := bytes.IndexAny(data, "\r\n")
		next := end + 1
		switch {
		case atEOF && end < 0 && (r.scanner.Err() != nil || len(data) == 0 && !skipping):
			return 0, nil, r.scanner.Err() // after an error, what is left is only part of a row
		case atEOF && end < 0:
			end, next = len(data), len(data)
		case end < 0 || data[end] == '\r' && next == len(data) && !atEOF:
			if len(data) <= maxRowBytes+1 {
				return 0, nil, nil
			}
			skipping = true
			return len(data) - 1, nil, nil
		case bytes.HasPrefix(data[end:], []byte("\r\n")):
			next++
		}
		if skipping || end > maxRowBytes {
			skipping = false
			return next, []byte(tooLong), nil
		}
		return next, data[:end], nil
	})
	return r
}

// peek returns the line that is i lines past the last one used.
func (r *csvReader) peek(i int) (string, bool) {
	if i == len(r.ahead) {
		if !r.scanner.Scan() {
			return "", false
		}
		r.ahead = append(r.ahead, r.scanner.Text())
	}
	return r.ahead[i], true
}

// next returns the next record, or io.EOF.
func (r *csvReader) next() (record, error) {
	first, ok := r.peek(0)
	if !ok {
		if err := r.scanner.Err(); err != nil {
			return record{}, err
		}
		return record{}, io.EOF
	}
	rec, lines := record{line: r.line + 1}, 1
	switch {
	case first == tooLong:
		rec.broken = rejectLong
	case !strings.Contains(first, `"`):
		rec.cells = strings.Split(first, r.separator)
	default:
		if rec.cells, lines = r.splitQuoted(first); rec.cells == nil || r.joinsRows(lines) {
			rec.cells, rec.broken, lines = nil, rejectQuote, 1
		}
	}
	r.line += lines
	r.ahead = append(r.ahead[:0], r.ahead[lines:]...)
	return rec, nil
}

// splitQuoted splits the row that begins with the line first, and counts its lines.
// It returns no cells if a quote is not closed.
func (r *csvReader) splitQuoted(first string) (cells []string, lines int) {
	ends, lines, size := r.separator+"\n", 1, len(first)
	for rest := []byte(first + "\n"); len(rest) > 0; {
		quoted := 0
		if text := bytes.TrimLeft(rest, " "); text[0] == '"' {
			rest, quoted = text, table.Quoted(text, r.separator[0], false, false)
			if quoted == 0 {
				return nil, 1
			}
		}
		if quoted < 0 { // the cell goes on in the next line
			line, ok := r.peek(lines)
			rest, lines, size = append(rest, line+"\n"...), lines+1, size+len(line)
			if !ok || line == tooLong || lines > maxRowLines || size > maxRowBytes {
				return nil, 1
			}
			continue
		}
		end := quoted + bytes.IndexAny(rest[quoted:], ends)
		cell := string(rest[quoted:end])
		if quoted > 0 {
			switch inside := strings.ReplaceAll(string(rest[1:quoted-1]), `""`, `"`); {
			case strings.TrimSpace(cell) == "":
				cell = inside
			case strings.ContainsAny(inside, ends): // the quotes reached another cell
				return nil, 1
			default: // "Bia" Souza
				cell = `"` + inside + `"` + cell
			}
		}
		cells, rest = append(cells, cell), rest[end+1:]
	}
	return cells, lines
}

// joinsRows reports whether two of the next lines are rows in their own
// right. Then the quotes that seem to join them are two stray ones.
func (r *csvReader) joinsRows(lines int) bool {
	if lines == 1 || r.isRow == nil {
		return false
	}
	rows := 0
	for _, line := range r.ahead[:lines] {
		if r.isRow(strings.Split(strings.ReplaceAll(line, `"`, ""), r.separator)) {
			rows++
		}
	}
	return rows > 1
}

func openCSV(ctx context.Context, src io.Reader, chosen choice) (*sheet, error) {
	text := bufio.NewReaderSize(charset.NewReader(src), 64<<10)
	head, atEOF, err := peek(text)
	if err != nil {
		return nil, err
	}
	if markup.IsXML(head) { // as the "Excel" export of many web systems is
		return nil, api.Errorf(api.CodeUnreadable, "the file is HTML or XML, whatever its name says; open it in a spreadsheet, and save it as XLSX or CSV")
	}
	separator, _ := table.Separator(head, atEOF)
	csv := newCSVReader(text, separator)
	read := func() (record, error) {
		rec, err := csv.next()
		rec.filled = rec.cells
		return rec, cmp.Or(ctx.Err(), err) // blank lines may go on for long
	}
	h, err := findHeader(read, chosen)
	if err != nil {
		return nil, err
	}
	csv.isRow = h.isRow
	next := func() (record, error) {
		rec, err := read()
		if len(rec.cells) > len(h.cells) && !(record{filled: rec.cells[len(h.cells):]}).blank() {
			rec.broken = rejectWide
		}
		return rec, err
	}
	return &sheet{header: h, next: next, close: func() {}}, nil
}
