package roster

import (
	"slices"
	"strings"

	"example.com/sigilo.git/service/internal/masking/lazy"
)

// exportTitles is the header that `sigilo patients list --csv` writes.
var exportTitles = []string{"id", "name", "birth_date", "cpf", "cns"}

var (
	exportedRow = lazy.Regexp(`^pat_[a-z]{14},(\d{4}-\d\d-\d\d)?,(\d{3}\.\d{3}\.\d{3}-\d\d)?,(\d{3}( \d{4}){3}( \| |$))*$`)
	// formulaGuard finds the apostrophe that the export puts before what could start a formula.
	formulaGuard = lazy.Regexp(`(^|;)'(['\s"]*[-+=@])`)
)

// readExported reads a row of our own export, if no spreadsheet has rewritten it.
// Each value in it means what it says, even one that looks like a stand-in for none.
func (h *header) readExported(rec record) (row Row, ok bool) {
	cells := rec.cells
	if rec.broken != "" || len(cells) != len(exportTitles) || !slices.Equal(h.cells, exportTitles) ||
		h.column != [roles]int{roleName: 1, roleSurname: -1, roleBirth: 2, roleCPF: 3, roleCNS: 4, roleEither: -1} ||
		!exportedRow().MatchString(cells[0]+","+strings.Join(cells[2:], ",")) {
		return row, false
	}
	digits := strings.NewReplacer(".", "", "-", "", " ", "")
	cns := strings.Split(digits.Replace(cells[4]), "|")
	row.Line, row.MoreCNS = rec.line, cns[1:]
	row.Patient.Name, row.Patient.BirthDate = formulaGuard().ReplaceAllString(cells[1], "$1$2"), cells[2]
	row.Patient.CPF, row.Patient.CNS = digits.Replace(cells[3]), cns[0]
	return row, true
}
