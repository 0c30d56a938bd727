package roster

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/sigilo.git/service/internal/ident/calendar"
)

const (
	rejectFormula    = "name: the cell shows a spreadsheet's error; fix its formula"
	rejectDate       = "birth_date: not a date; write DD/MM/YYYY or YYYY-MM-DD"
	rejectMonthFirst = "birth_date: the month seems to come first; write DD/MM/YYYY or YYYY-MM-DD"
	rejectOrder      = "birth_date: other rows put the month first, so this one is ambiguous; write the dates as YYYY-MM-DD"
	rejectCentury    = "birth_date: a year of two digits leaves the century in doubt; write all four"
)

var dateRejects = [...]string{calendar.NotADate: rejectDate, calendar.MonthComesFirst: rejectMonthFirst, calendar.CenturyInDoubt: rejectCentury}

// A record is a row of cells, from either kind of file.
type record struct {
	line   int
	cells  []string // by column; valid until the next record
	filled []string // the same, perhaps without the empty ones, of which a sheet may have thousands
	broken string   // why it has no cells
}

func (rec record) blank() bool {
	return rec.broken == "" && !slices.ContainsFunc(rec.filled, func(cell string) bool { return trim(cell) != "" })
}

// read takes a patient from the cells of a row.
func (h *header) read(rec record, dates calendar.Calendar) (Row, calendar.Order) {
	if row, ok := h.readExported(rec); ok {
		return row, calendar.AnyOrder
	}
	name, surname := h.value(rec.cells, roleName), h.value(rec.cells, roleSurname)
	if name != "" && surname != "" && !strings.HasSuffix(strings.ToLower(" "+name), strings.ToLower(" "+surname)) {
		name += " " + surname
	}
	row := Row{Line: rec.line, Reject: rec.broken}
	row.Patient.Name = name
	if strings.HasPrefix(name, "#") {
		row.Reject = rejectFormula
	}
	for r := roleCPF; r < roles; r++ {
		if value := h.value(rec.cells, r); value != "" {
			row.Reject = cmp.Or(row.Reject, setIdentifiers(&row, value, h.kinds[r]))
		}
	}
	var birth calendar.Date
	if value := h.value(rec.cells, roleBirth); value != "" {
		birth = dates.Read(value)
	}
	row.Patient.BirthDate, row.Reject = birth.ISO, cmp.Or(row.Reject, dateRejects[birth.Fault])
	return row, birth.Order
}

// value returns a row's cell for a role, or "" if it only stands for no value.
func (h *header) value(cells []string, r role) string {
	if i := h.column[r]; i >= 0 && i < len(cells) {
		if cell := trim(cells[i]); !isPlaceholder(cell) {
			return cell
		}
	}
	return ""
}

// isRow reports whether cells have an identifier where a patient's row has one.
func (h *header) isRow(cells []string) bool {
	return slices.ContainsFunc(h.column[roleCPF:], func(i int) bool { return i >= 0 && i < len(cells) && holdsIdentifier(cells[i]) })
}

// trim also takes off what fixed-width exports and web pages leave around a value.
func trim(cell string) string {
	return strings.TrimFunc(cell, func(r rune) bool {
		return r <= ' ' || r > unicode.MaxASCII && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r))
	})
}

var placeholders = []string{
	"n", "na", "nd", "ni", "sn", "si", "x", "nan", "nat", "null", "nulo", "none", "nenhum", "vazio", "unknown", "desconhecido",
	"ignorado", "ignorada", "nao", "naoinformado", "naoinformada", "naoconsta", "naopossui", "naotem", "naoseaplica",
	"não", "nãoinformado", "nãoinformada", "nãoconsta", "nãopossui", "nãotem", "nãoseaplica",
	"seminformacao", "seminformação", "semcpf", "semcns", "semdocumento",
}

// isPlaceholder reports whether a cell says that there is no value: by a word
// such as N/A, or by holding only zeros and punctuation.
func isPlaceholder(cell string) bool {
	const longest = 16
	letters := make([]byte, 0, 32)
	for _, r := range cell {
		if len(letters) > longest || r != '0' && unicode.IsDigit(r) {
			return false
		}
		if unicode.IsLetter(r) {
			letters = utf8.AppendRune(letters, unicode.ToLower(r))
		}
	}
	return len(letters) == 0 || slices.Contains(placeholders, string(letters))
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
