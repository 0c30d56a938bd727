package roster

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
)

const both = ident.CPF | ident.CNS

// identifierRole returns the role of a column with this title, whoever's it is.
func identifierRole(title string) role {
	switch ident.Named(title) & both {
	case ident.CPF:
		return roleCPF
	case ident.CNS:
		return roleCNS
	case both:
		return roleEither
	}
	return roleNone
}

// holds returns the kinds that the column for a role may have. A column that was
// chosen for one kind has both if its title says so, or it was chosen for both.
func (h *header) holds(r role) ident.Kinds {
	switch {
	case r == roleEither, h.column[roleCPF] == h.column[roleCNS], identifierRole(h.cells[h.column[r]]) == roleEither:
		return both
	case r == roleCPF:
		return ident.CPF
	}
	return ident.CNS
}

// holdsIdentifier reports whether a cell has the digits to be one, right or wrong.
func holdsIdentifier(cell string) bool {
	const fewest = 9 // a date has 8
	digits := 0
	for _, r := range cell {
		if ident.DigitOf(r) != 0 {
			digits++
		} else if ident.MarkOf(r) == 0 || r == ' ' && digits == 8 {
			digits = 0
		}
		if digits == fewest {
			return true
		}
	}
	return false
}

// setIdentifiers is setIdentifier for a cell that may list several CNS, with | between them.
func setIdentifiers(row *Row, cell string, kinds ident.Kinds) (reject string) {
	if kinds&ident.CNS == 0 || !strings.Contains(cell, "|") {
		return setIdentifier(&row.Patient, cell, kinds)
	}
	for value := range strings.SplitSeq(cell, "|") {
		one := api.RegisterPatientInput{CPF: row.Patient.CPF}
		if value = trim(value); value != "" {
			reject = cmp.Or(reject, setIdentifier(&one, value, kinds))
		}
		row.Patient.CPF = one.CPF
		if row.Patient.CNS == "" {
			row.Patient.CNS = one.CNS
		} else if one.CNS != "" {
			row.MoreCNS = append(row.MoreCNS, one.CNS)
		}
	}
	return reject
}

// setIdentifier gives the patient the identifier in a cell, or says why not.
func setIdentifier(patient *api.RegisterPatientInput, cell string, kinds ident.Kinds) (reject string) {
	var buf [32]byte
	digits, verdict := ident.ReadCell(buf[:0], []byte(withoutThousands(cell)), kinds)
	// A rounded number can pass its check by chance, whether it is still written
	// as 7,00123E+14 or again as 700123000000000. It is then a stranger's.
	if verdict.Reason == api.ReasonDigitsLost || ident.Validate(cell, "").Reason == api.ReasonDigitsLost ||
		verdict.Valid && bytes.HasSuffix(digits, []byte("00000000")) {
		return string(verdict.Kind) + ": a spreadsheet rounded the number and its last digits are lost; export the column as text"
	}
	if verdict.Valid {
		cell = string(digits)
	}
	field := &patient.CPF
	if verdict.Kind == api.KindCNS {
		field = &patient.CNS
	}
	if *field != "" && *field != cell {
		return string(verdict.Kind) + ": two columns give different numbers; correct one"
	}
	*field = cell
	return ""
}

// withoutThousands undoes an English spreadsheet's 52,998,224,725.
func withoutThousands(cell string) string {
	if !strings.Contains(cell, ",") {
		return cell
	}
	groups := strings.Split(cell, ",")
	if len(groups[0]) > 3 || slices.ContainsFunc(groups[1:], func(g string) bool { return len(g) != 3 || !isDigits(g) }) {
		return cell
	}
	return strings.Join(groups, "")
}
