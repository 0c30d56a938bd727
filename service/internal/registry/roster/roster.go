// Package roster reads a list of patients from a CSV, XLSX or DBF file, as clinics
// save them. It finds the header and turns cells into values; whether a patient
// is acceptable is the registry's to say.
//
// No error and no reason quotes a cell, other than the title of a column.
package roster

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"iter"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident/calendar"
	"example.com/sigilo.git/service/internal/masking/document/dbf"
	"example.com/sigilo.git/service/internal/masking/document/sniff"
)

// A Row is one patient's line in the file.
type Row struct {
	Line    int // from 1; the row's number in a workbook
	Patient api.RegisterPatientInput
	MoreCNS []string // if the row has more than one
	Reject  string   // if set, why the row cannot be read; Patient is then empty
}

// window is how many rows are read before the first of them is given out, so
// that a file whose dates put the month first can give itself away. Very long
// rows come sooner: once they hold windowBytes.
const window, windowBytes = 1000, 4 << 20

// Rows yields the rows below the header that are not blank. The columns option
// is that of [api.ImportOptions]. An error is an [*api.Error], and comes last.
//
// A date comes as YYYY-MM-DD. An identifier comes as its digits, lost zeros
// restored, if it is valid, and otherwise as it was written.
func Rows(ctx context.Context, src io.Reader, columns string) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		chosen, err := parseChoice(columns)
		if err == nil {
			var s *sheet
			if s, err = open(ctx, src, chosen); err == nil {
				defer s.close()
				err = s.each(chosen, func(row Row) bool { return yield(row, nil) })
			}
		}
		if err != nil {
			problem, ok := errors.AsType[*api.Error](err)
			if !ok {
				problem = api.Errorf(api.CodeUnreadable, "cannot read the file to its end: %w; fetch or export it again", err)
			}
			yield(Row{}, problem)
		}
	}
}

// A sheet is a table that has been read through its header.
type sheet struct {
	*header
	next     func() (record, error) // ends with io.EOF
	close    func()
	date1904 bool
}

func open(ctx context.Context, src io.Reader, chosen choice) (*sheet, error) {
	in := bufio.NewReaderSize(src, sniff.HeadSize)
	head, _, err := peek(in)
	if err != nil {
		return nil, err
	}
	switch kind, err := sniff.Kind(head); {
	case dbf.Is(head):
		return openDBF(ctx, in, chosen)
	case err != nil:
		return nil, err
	case kind == sniff.Zip:
		return openWorkbook(ctx, in, chosen)
	case kind == sniff.Gzip:
		text, err := gzip.NewReader(in)
		if err != nil {
			return nil, err
		}
		return openCSV(ctx, text, chosen)
	}
	return openCSV(ctx, in, chosen)
}

// peek returns as much of the input as in holds.
func peek(in *bufio.Reader) (head []byte, atEOF bool, err error) {
	if head, err = in.Peek(in.Size()); isEOF(err) {
		return head, true, nil
	}
	return head, false, err
}

// isEOF is true only of a clean end: a wrapped EOF is a broken stream.
func isEOF(err error) bool { return err == io.EOF } //nolint:errorlint // as said

// each calls yield with the sheet's rows, until it returns false.
func (s *sheet) each(chosen choice, yield func(Row) bool) error {
	dates := calendar.Calendar{Today: time.Now().UTC(), From1904: s.date1904}
	var seen [calendar.MonthFirst + 1]int
	var rows []Row
	var orders []calendar.Order
	held := 0
	for {
		rec, err := s.next()
		skip := err != nil || rec.blank()
		if !skip {
			skip, err = s.adoptLaterHeader(rec, chosen)
		}
		if !skip {
			row, order := s.read(rec, dates)
			rows, orders = append(rows, row), append(orders, order)
			seen[order]++
			for _, cell := range rec.cells {
				held += len(cell)
			}
		}
		if err == nil && len(rows) < window && held < windowBytes {
			continue
		}
		for i, row := range rows {
			if row.Reject == "" && orders[i] == calendar.EitherOrder && seen[calendar.MonthFirst] > seen[calendar.DayFirst] {
				row.Reject = rejectOrder
			}
			if row.Reject != "" {
				row.Patient, row.MoreCNS = api.RegisterPatientInput{}, nil
			}
			if !yield(row) {
				return nil
			}
		}
		if isEOF(err) {
			return nil
		} else if err != nil {
			return err
		}
		clear(rows)
		rows, orders, held = rows[:0], orders[:0], 0
	}
}
