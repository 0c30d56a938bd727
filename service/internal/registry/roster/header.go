package roster

import (
	"fmt"
	"slices"
	"strings"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
)

// maxBanner is how many rows that are not blank may come before the header.
const maxBanner = 100

// A header says where a patient's values are in the rows below it.
type header struct {
	column        [roles]int         // -1 if there is none
	kinds         [roles]ident.Kinds // what each column of identifiers may hold
	cells, filled []string           // as in record
}

// candidates are, for each role, the columns of a row with the best claim to it.
type candidates [roles]struct {
	columns []int
	claim   claim
}

// A notFound says what the row that came closest to a header lacks.
type notFound struct {
	err      *api.Error
	nearness int
}

func (e *notFound) Error() string { return e.err.Error() }
func (e *notFound) Unwrap() error { return e.err }

// findHeader reads records up to the header: the first row of titles that has
// one for a name and one for an identifier.
func findHeader(next func() (record, error), chosen choice) (*header, error) {
	miss := &notFound{err: api.Errorf(api.CodeUnreadable, "the file is empty; export it again")}
	for seen := 0; seen <= maxBanner; {
		rec, err := next()
		if isEOF(err) {
			break
		} else if err != nil {
			return nil, err
		}
		if rec.blank() {
			continue
		}
		seen++
		found := findCandidates(rec.cells, chosen)
		lacks, nearness := found.lacks(chosen)
		switch {
		case nearness == 0 || slices.ContainsFunc(rec.cells, holdsIdentifier):
			if miss.nearness == 0 {
				miss = &notFound{api.Errorf(api.CodeUnreadable, "found no header with a column for the name and one for a CPF or CNS; add such a row above the patients, or give your headers in columns, as in name=Paciente,cpf=Doc"), 1}
			}
		case lacks == "":
			return found.pickColumns(rec)
		case 1+nearness > miss.nearness:
			miss = &notFound{api.Invalidf("columns", "line %d looks like the header, but has %s", rec.line, lacks), 1 + nearness}
		}
	}
	return nil, miss
}

// adoptLaterHeader reports whether a row below the header is a header too, and if so goes
// by it: a report repeats its header, and the next table may move the columns.
func (h *header) adoptLaterHeader(rec record, chosen choice) (bool, error) {
	if h.isRow(rec.cells) || slices.ContainsFunc(rec.filled, holdsIdentifier) {
		return false, nil
	}
	if slices.Equal(rec.filled, h.filled) && slices.Equal(rec.cells, h.cells) {
		return true, nil
	}
	titled := findCandidates(rec.filled, choice{}) // a column chosen by position fits any row
	if _, titles := titled.lacks(choice{}); titles < 2 {
		return false, nil
	}
	found := findCandidates(rec.cells, chosen)
	if lacks, _ := found.lacks(chosen); lacks != "" {
		return false, nil
	}
	next, err := found.pickColumns(rec)
	if err == nil {
		*h = *next
	}
	return true, err
}

// findCandidates lets the chosen columns stand, and reads the titles of the rest.
func findCandidates(cells []string, chosen choice) (found candidates) {
	var taken []int
	for r, wanted := range chosen.titles {
		if wanted != "" {
			found[r].columns, found[r].claim = matches(wanted, cells), certain
			taken = append(taken, found[r].columns...)
		}
	}
	_, nameChosen := chosen.titles[roleName]
	_, cpfChosen := chosen.titles[roleCPF]
	_, cnsChosen := chosen.titles[roleCNS]
	for i, cell := range cells {
		t := readTitle(cell)
		if _, isChosen := chosen.titles[t.role]; isChosen || t.role == roleNone || slices.Contains(taken, i) ||
			t.role == roleSurname && nameChosen || t.role == roleEither && (cpfChosen || cnsChosen) {
			continue
		}
		if best := &found[t.role]; t.claim > best.claim {
			best.columns, best.claim = []int{i}, t.claim
		} else if t.claim == best.claim {
			best.columns = append(best.columns, i)
		}
	}
	return found
}

// lacks says what keeps a row from being the header, and how many roles it
// surely has a column for.
func (found *candidates) lacks(chosen choice) (what string, nearness int) {
	if found[roleCPF].claim+found[roleCNS].claim+found[roleEither].claim == 0 {
		what = "no column for the patient's CPF or CNS; give its header, as in cpf=Doc"
	}
	if found[roleName].claim == 0 {
		what = "no column for the patient's name; give its header, as in name=Paciente"
	}
	for r, best := range found {
		if best.columns != nil && best.claim > doubtful {
			nearness++
		} else if chosen.titles[role(r)] != "" {
			what = "no column with the header given for " + keys[r] + "; check its spelling"
		}
	}
	return what, nearness
}

// pickColumns picks the one column for each role, or names those that are in doubt.
func (found *candidates) pickColumns(rec record) (*header, error) {
	h := &header{cells: slices.Clone(rec.cells), filled: slices.Clone(rec.filled)}
	var doubts []string
	for r, best := range found {
		h.column[r] = -1
		key := keys[r]
		if role(r) == roleEither {
			key = "cpf"
		}
		switch covered := role(r) >= roleCPF && found[roleEither].claim == certain ||
			role(r) == roleEither && (found[roleCPF].claim == certain || found[roleCNS].claim == certain); {
		case len(best.columns) == 1 && best.claim > doubtful:
			h.column[r] = best.columns[0]
		case best.columns == nil, role(r) == roleSurname, best.claim == doubtful && covered:
		default:
			doubt := fmt.Sprintf("%s could be %s; choose, as in %s=#%d", key, describe(rec.cells, best.columns), key, best.columns[0]+1)
			if role(r) != roleName {
				doubt += ", or write " + key + "= for none"
			}
			doubts = append(doubts, doubt)
		}
	}
	if doubts != nil {
		return nil, api.Invalidf("columns", "the header on line %d is ambiguous: %s", rec.line, strings.Join(doubts, "; and "))
	}
	for r := roleCPF; r < roles; r++ {
		if h.column[r] >= 0 {
			h.kinds[r] = h.holds(r)
		}
	}
	return h, nil
}

// describe names columns by their position and, where it is safe, their title.
func describe(cells []string, columns []int) string {
	const most = 8
	var names []string
	for _, i := range columns[:min(len(columns), most)] {
		name := fmt.Sprintf("#%d", i+1)
		if cell := trim(cells[i]); quotable(cell) {
			name = fmt.Sprintf("%q (%s)", cell, name)
		}
		names = append(names, name)
	}
	if len(columns) > most {
		names = append(names, "others")
	}
	return strings.Join(names, " or ")
}

// quotable reports whether a cell is a title and nothing more: the row might be
// a form's "Nome: Maria". Only a title that is not a name's may have a word that
// we do not know, as "CPF do titular" has.
func quotable(cell string) bool {
	t, strange := readTitle(cell), 0
	for _, word := range ident.Words(cell) {
		if len(word) > 1 && isDigits(word) {
			return false
		}
		if senseOf(word) == unknown {
			strange++
		}
	}
	return t.role != roleNone && (strange == 0 || strange == 1 && t.role != roleName && !strings.Contains(cell, ":"))
}
