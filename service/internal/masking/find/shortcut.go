package find

import (
	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
)

// shortcut appends the match at text[i] if it is of the commonest sort: a valid
// CPF or CNS, bare or in its own layout, with prose around it. The rules would
// say the same at several times the cost, and they decide whenever it says no.
// digits has a bit for each digit from i on.
func (s *scanner) shortcut(dst []Match, i int, digits uint32) ([]Match, bool) {
	const longest = len("700 0000 0000 0005")
	if s.kinds != ident.CPF|ident.CNS || i+longest > len(s.text) || !s.inProse(i) {
		return dst, false
	}
	var (
		text  = s.text[i : i+longest]
		value [maxDigits]byte
		l     *layout
		size  int
	)
	// The patterns read from right to left.
	switch {
	case digits&(1<<15-1) == 0b0_11_0_111_0_111_0_111 && text[3] == '.' && text[7] == '.' && text[11] == '-':
		l, size = cpf, 14
		copy(value[0:4], text[0:4])
		copy(value[3:7], text[4:8])
		copy(value[6:10], text[8:12])
		copy(value[9:11], text[12:14])
	case digits&(1<<19-1) == 0b0_1111_0_1111_0_1111_0_111 && text[3] == ' ' && text[8] == ' ' && text[13] == ' ':
		l, size = cns, 18
		copy(value[0:4], text[0:4])
		copy(value[3:7], text[4:8])
		copy(value[7:11], text[9:13])
		copy(value[11:15], text[14:18])
	case digits&(1<<12-1) == 1<<11-1:
		l, size, value = cpf, 11, [maxDigits]byte(text)
	case digits&(1<<16-1) == 1<<15-1 && !ident.Holds(ident.CPF, text[:11]):
		l, size, value = cns, 15, [maxDigits]byte(text)
	default:
		return dst, false
	}
	if !endsClause(s.text[i+size:]) || !ident.Holds(l.kind, value[:l.size]) {
		return dst, false
	}
	s.floor = i + size
	dst = append(dst, Match{})
	dst[len(dst)-1].set(i, s.floor, l.kind.Kind(), true, value[:l.size])
	return dst, true
}

// shortField is shortcut for a whole value of only digits and the usual marks. It
// reports whether it could tell: that the value is a valid CPF or CNS under its
// title, or that it is too short or fails the check, as a phone number does.
func (f *Finder) shortField(dst []Match, value []byte, named ident.Kinds) ([]Match, bool) {
	if f.kinds != ident.CPF|ident.CNS || len(value) > len("700 0000 0000 0005") {
		return dst, false
	}
	var digits [32]byte
	var marks ident.Mark
	n := 0
	for _, c := range value {
		digits[n&31], marks = c, marks|asciiMarks[c] // the mask spares a bounds check
		if isDigit(c) {
			n++
		} else if asciiMarks[c] == 0 {
			return dst, false
		}
	}
	kind, name := ident.CPF, api.KindCPF
	if n == cns.size {
		kind, name = ident.CNS, api.KindCNS
	}
	valid := n == kind.Length() && ident.Holds(kind, digits[:n])
	if named == 0 {
		return dst, n < cpf.size || n == cpf.size && !valid && marks&dot == 0
	}
	plain := marks == 0 || marks == dot|dash || marks == blank
	if !valid || named&kind == 0 || !plain || !isDigit(value[0]) || !isDigit(value[len(value)-1]) {
		return dst, false
	}
	return append(dst, Match{0, len(value), name, api.StatusValid, [maxDigits]byte(digits[:]), uint8(n)}), true
}
