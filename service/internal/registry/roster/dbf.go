package roster

import (
	"cmp"
	"context"
	"io"

	"example.com/sigilo.git/service/internal/ident/charset"
	"example.com/sigilo.git/service/internal/masking/document/dbf"
)

// openDBF reads a table as a spreadsheet would show it: the names of its fields on
// line 1, and its first record on line 2. A deleted record is a blank line.
func openDBF(ctx context.Context, src io.Reader, chosen choice) (*sheet, error) {
	table, err := dbf.Open(src)
	if err != nil {
		return nil, err
	}
	line := 0
	next := func() (rec record, err error) {
		if line++; line > 1 {
			if err := cmp.Or(ctx.Err(), table.Next()); err != nil || table.Deleted() {
				return rec, err
			}
		}
		for _, f := range table.Fields {
			if line == 1 {
				rec.cells = append(rec.cells, f.Name)
			} else {
				rec.cells = append(rec.cells, charset.String(table.Text(f)))
			}
		}
		rec.line, rec.filled = line, rec.cells
		return rec, nil
	}
	h, err := findHeader(next, chosen)
	if err != nil {
		return nil, err
	}
	return &sheet{header: h, next: next, close: func() {}}, nil
}
