// Package export spells patients for other programs: CSV for spreadsheets, and
// FHIR. It only formats what the service returned.
package export

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"

	"example.com/sigilo.git/sdk/api"
)

// A CSV writes patients so that a spreadsheet shows them as they are: no cell
// becomes a formula, and no identifier a number.
type CSV struct{ w *csv.Writer }

// NewCSV starts a sheet. Nothing reaches w before the first patients do, or Flush.
func NewCSV(w io.Writer) CSV {
	c := CSV{csv.NewWriter(w)}
	// Excel needs the byte-order mark to read UTF-8. Flush reports any error.
	_ = c.w.Write([]string{"\ufeffid", "name", "birth_date", "cpf", "cns"})
	return c
}

// formula finds where a cell could start one. Where a comma marks decimals,
// spreadsheets split at semicolons, quoted or not. It also finds one that has an
// apostrophe already, so that an import can take ours off.
var formula = regexp.MustCompile(`(^|[;\t\r\n])(['\s"]*[-+=@])`)

// Write adds a row.
func (c CSV) Write(p api.Patient) error {
	cns := make([]string, len(p.CNS))
	for i, number := range p.CNS {
		cns[i] = punctuate(number, "000 0000 0000 0000")
	}
	name := formula.ReplaceAllString(p.Name, "$1'$2")
	return c.w.Write([]string{string(p.ID), name, p.BirthDate, punctuate(p.CPF, "000.000.000-00"), strings.Join(cns, " | ")})
}

// Flush ends the sheet.
func (c CSV) Flush() error {
	c.w.Flush()
	return c.w.Error()
}

// punctuate puts digits in a layout. Bare, a spreadsheet would drop their
// leading zeros or round them. A placeholder stays as it is.
func punctuate(digits, layout string) string {
	if len(digits) != strings.Count(layout, "0") {
		return digits
	}
	out := []byte(layout)
	for i := range out {
		if out[i] == '0' {
			out[i], digits = digits[0], digits[1:]
		}
	}
	return string(out)
}
