package find

import (
	"bytes"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
)

// A value in a named field is a suspect from minField digits on. Shorter ones
// are codes for "none" or "unknown".
const (
	minField = 3
	maxField = 64 // in bytes; a longer value is text
)

// AppendField is Append for a value in a column or under a key that is named
// for some kinds. The name labels every number in it, and a value that is one
// number is a match even if a spreadsheet has damaged it. Under the title of
// a name, date or address, the whole value is one.
func (f *Finder) AppendField(dst []Match, value []byte, named ident.Kinds) []Match {
	if f.personal != 0 {
		return f.personalField(dst, value, named)
	}
	if named &^= ident.Personal; named&f.kinds == 0 {
		named = 0
	}
	if found, ok := f.shortField(dst, value, named); ok {
		return found
	}
	return f.appendField(dst, value, named)
}

func (f *Finder) appendField(dst []Match, value []byte, named ident.Kinds) []Match {
	s := scanner{Finder: f, text: value, named: named}
	if named == 0 {
		return s.scan(dst, 0, len(value))
	}
	whole, sure := wholeField(value, named)
	wanted := f.kinds.Has(whole.Kind) && (whole.valid() || !f.validOnly)
	if sure && wanted {
		return append(dst, whole)
	}
	if found := s.scan(dst, 0, len(value)); len(found) > len(dst) || !wanted {
		return found
	}
	return append(dst, whole)
}

// unpadded returns where a value starts and ends, without the blanks and quotes
// that a spreadsheet puts around it.
func unpadded(value []byte) (start, end int) {
	const padding = " \t\r\n'\"="
	end = len(bytes.TrimRight(value, padding))
	return end - len(bytes.TrimLeft(value[:end], padding)), end
}

// wholeField reads value as one number; the match has no kind if it is not one.
// It is sure when reading the value as text could do no better.
func wholeField(value []byte, named ident.Kinds) (m Match, sure bool) {
	start, end := unpadded(value)
	cell := value[start:end]
	if len(cell) < minField || len(cell) > maxField || isDate(cell) {
		return Match{}, false
	}
	var buf [maxField]byte
	canonical, v := ident.ReadCell(buf[:0], cell, named)
	if v.Valid || v.Reason == api.ReasonDigitsLost && named&ident.Checked != 0 {
		m.set(start, end, v.Kind, v.Valid, canonical)
		return m, true
	}
	// Of what is neither digit nor separator, a number may hold these.
	digits := canonical[:0]
	for _, c := range canonical {
		if isDigit(c) {
			digits = append(digits, c)
		} else if c != ',' && c != '(' && c != ')' && c != '+' {
			return Match{}, false
		}
	}
	switch {
	case named&ident.Checked != 0 && !isMeasure(cell) && len(digits) >= minField:
		m.set(start, end, v.Kind, false, digits)
		// The text rules would leave the ".0" of a float behind.
		return m, isZeroFraction(cell[leading(cell, isDigit):]) || bytes.HasSuffix(cell, []byte(".0")) || bytes.HasSuffix(cell, []byte(",0"))
	case named&ident.Phone != 0 && len(digits) >= minPhone:
		national, ok := nationalPhone(digits)
		m.set(start, end, api.KindPhone, ok, national)
		return m, ok
	}
	return Match{}, false
}
