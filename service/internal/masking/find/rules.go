package find

import (
	"slices"

	"example.com/sigilo.git/service/internal/ident"
)

// A layout is how one kind with check digits is written.
type layout struct {
	kind ident.Kinds
	size int
	// own is the official layout: the mark before each digit. It makes even a
	// mistyped number a suspect.
	own [maxDigits]ident.Mark
	// groupings are where people put separators, of any sort and in any of
	// these places. Elsewhere, a number needs its label.
	groupings []places
}

var (
	cpf = &layout{ident.CPF, 11, [maxDigits]ident.Mark{3: dot, 6: dot, 9: dash},
		[]places{placesOf(3, 6, 9), placesOf(4, 8)}}
	cns = &layout{ident.CNS, 15, [maxDigits]ident.Mark{3: blank, 7: blank, 11: blank},
		[]places{placesOf(3, 7, 11), placesOf(4, 8, 12), placesOf(3, 6, 9, 12)}}
	cnpj = &layout{ident.CNPJ, 14, [maxDigits]ident.Mark{2: dot, 5: dot, 8: slash, 12: dash},
		[]places{placesOf(2, 5, 8, 12)}}
	pis = &layout{ident.PIS, 11, [maxDigits]ident.Mark{3: dot, 8: dot, 10: dash},
		[]places{placesOf(3, 8, 10), placesOf(3, 7, 10), placesOf(3, 6, 9), placesOf(1, 4, 7, 10)}}
	phone = &layout{kind: ident.Phone}
)

// minDigits is the fewest digits in a finding other than a phone number: a CPF
// that follows its label and has lost two zeros.
const minDigits = 9

// A claim says that a number's first size digits are an identifier. The zero
// claim says that they are none.
type claim struct {
	layout *layout
	size   int
	why    evidence
}

// evidence is what a claim rests on.
type evidence uint8

const (
	byLayout evidence = iota + 1
	byDigits
	byLabel
)

// matchAt reports whether an identifier starts at text[i], or after the digits of
// a placeholder or an escape that start there, and describes it in m.
func (s *scanner) matchAt(m *Match, i int) bool {
	if s.inPartialCNS(i) {
		return i+4 < len(s.text) && s.matchFrom(m, i+4, i+4)
	}
	if s.matchFrom(m, i, s.floor) {
		return true
	}
	rest := escapeRest(s.text[s.floor:i])
	return rest > 0 && leading(s.text[i:min(len(s.text), i+rest+1)], isDigit) > rest && s.matchNumber(m, i+rest)
}

// matchFrom is matchAt for a text that has nothing glued to it before floor.
func (s *scanner) matchFrom(m *Match, i, floor int) bool {
	before := s.text[floor:i]
	if s.kinds&(ident.Email|ident.CNPJ) != 0 && startsWord(before, s.text[i:]) && s.matchWord(m, i) {
		return true
	}
	if c := s.text[i]; c == '(' || c == '+' {
		return s.matchSignedPhone(m, i)
	}
	return startsNumber(before, s.text[i:]) && s.matchNumber(m, i)
}

func (s *scanner) matchNumber(m *Match, i int) bool {
	var n number
	n.read(s.text, i)
	return n.describe(m, s.identify(&n))
}

// identify says what a number is. Where it could be several things, the
// stronger evidence comes first.
func (s *scanner) identify(n *number) claim {
	if n.count < minPhone {
		return claim{}
	}
	// A PIS and a mobile number are as long as a CPF, so their labels decide.
	if rivals := s.kinds & (ident.PIS | ident.Phone); rivals != 0 {
		if c := s.labelled(n, rivals); c.layout != nil && n.proves(c) {
			return c
		}
	}
	for _, l := range byDigitsOrder {
		if c := (claim{l, l.size, byDigits}); s.wants(l, n) && n.holds(l) && s.looksUsual(l, n) && s.standsAlone(n, c) {
			return c
		}
	}
	if c := s.padded(n); c.layout != nil {
		return c
	}
	for _, l := range longestFirst {
		if c := (claim{l, l.size, byLayout}); s.wants(l, n) && n.inOwn(l) && (!s.validOnly || n.holds(l)) && s.standsAlone(n, c) {
			return c
		}
	}
	if n.mayFollowLabel() {
		if c := s.labelled(n, s.kinds); c.layout != nil {
			return c
		}
	}
	if c := s.unlabelledPhone(n); c.layout != nil {
		return c
	}
	// One number in ten passes for a PIS, which is why it comes last.
	if c := (claim{pis, pis.size, byDigits}); s.wants(pis, n) && n.holds(pis) && s.looksUsual(pis, n) && s.standsAlone(n, c) {
		return c
	}
	return claim{}
}

// padded reads a bare CPF that zeros have filled out to a field's width. Without
// a label that must be a CNPJ's width, as in banks' files, and the CPF must not
// start with so many zeros of its own that it reads as a serial number.
func (s *scanner) padded(n *number) claim {
	for size := cpf.size + 1; s.kinds&ident.CPF != 0 && size <= n.count; size++ {
		zeros := size - cpf.size
		if n.digits[zeros-1] != '0' || (n.cuts|n.letters).below(size) != 0 {
			break
		}
		usual := size == cnpj.size && !ident.IsZeros(n.digits[zeros:zeros+3])
		if c := (claim{cpf, size, byDigits}); ident.Holds(ident.CPF, n.digits[zeros:size]) &&
			(usual || s.label(n.start)&ident.CPF != 0) && s.standsAlone(n, c) {
			return c
		}
	}
	return claim{}
}

var (
	// A CPF and the year after it can pass for a CNS, so the CPF is tried first.
	byDigitsOrder = []*layout{cpf, cns, cnpj}
	longestFirst  = []*layout{cns, cnpj, cpf, pis}
)

func (s *scanner) wants(l *layout, n *number) bool { return s.kinds&l.kind != 0 && n.count >= l.size }

func (n *number) holds(l *layout) bool { return ident.Holds(l.kind, n.digits[:l.size]) }

// proves reports whether what is claimed is valid. A phone number has no check
// digits, and always is.
func (n *number) proves(c claim) bool {
	return c.why == byDigits || c.layout == phone || c.size == c.layout.size && n.holds(c.layout)
}

// describe fills in m, unless c is the zero claim.
func (n *number) describe(m *Match, c claim) bool {
	if c.layout == nil {
		return false
	}
	value := n.digits[:c.size]
	switch {
	case c.layout == phone:
		value, _ = nationalPhone(value)
	case c.why == byDigits:
		value = value[c.size-c.layout.size:] // without the zeros that padded it
	case c.size < c.layout.size:
		// It stays a suspect, but joins with the number that has its zeros.
		var buf [maxDigits]byte
		if padded, v := ident.ReadCell(buf[:0], value, c.layout.kind); v.Valid {
			value = padded
		}
	}
	m.set(n.start, n.end(c.size), c.layout.kind.Kind(), n.proves(c), value)
	return true
}

// grouped reports whether the number's separators are in the usual places. A
// line may wrap anywhere.
func (n *number) grouped(l *layout) bool {
	bareWraps := n.with(wrap, l.size).without(n.with(punctuation, l.size))
	return slices.ContainsFunc(l.groupings, n.cuts.below(l.size).without(bareWraps).within)
}

// looksUsual reports whether a number with no label is written as people write this
// kind, rather than as an amount, an address or a row of a table.
func (s *scanner) looksUsual(l *layout, n *number) bool {
	cuts, marks := n.cuts.below(l.size), n.marks(l.size)
	if n.letters.below(l.size) != 0 && !n.lettersAreDigits(l, cuts != 0) {
		return false
	}
	checkDash := cuts != 0 && cuts.last() >= l.size-2 && n.gaps[cuts.last()]&dash != 0 // …-25
	switch {
	case marks == 0:
		return true
	case marks&paren != 0:
		return false
	case n.with(wrap, l.size).count() > 1: // a narrow page, or else lines of a column
		return n.inOwn(l) || l == cns && cuts == cns.groupings[0] && marks&wide == 0 && s.inProse(n.start)
	case marks&comma != 0: // a numeric keypad's dot, or else a decimal comma
		return checkDash && n.grouped(l)
	case marks&wide != 0 && !checkDash:
		return cuts == cns.groupings[0] && l == cns
	case marks&^blank == wrap && cuts.count() == 1: // a wrap, or else two lines of a column
		return s.inProse(n.start)
	case n.areDecimals(l.size): // two rows of a table
		return s.inProse(n.start)
	case marks == dot && cuts.count() == 1: // a decimal point, unless a zero leads: 001234567.97
		return n.digits[0] == '0' && cuts.first() == l.size-2
	case marks == blank|wrap && !cuts.without(n.with(wrap, l.size)).within(l.groupings[0]) && !s.inProse(n.start):
		return false // two rows of a table
	case l == cpf && (n.isIPAddress() || n.isBloodPressure()):
		return false
	case l == cns && cuts.makeLongGroups(l.size):
		return true
	case cuts.count() == l.size-1: // a form's boxes: 5 2 9 9 8 …
		return true
	}
	return n.grouped(l) || checkDash && cuts.last() == l.size-2 && marks&^(dot|dash) == 0 // a dot out of place
}

// lettersAreDigits reports whether the letters in a number can be taken for digits. Those
// that begin or end ordinary codes (B, G, S, Z) need support: separators, a label,
// or digits on both sides.
func (n *number) lettersAreDigits(l *layout, supported bool) bool {
	letters, digits := n.letters.below(l.size), (^n.letters).below(l.size)
	for rest := letters; rest != 0 && !supported; rest = rest.withoutFirst() {
		if i := rest.first(); n.digits[i] > '1' && (i < digits.first() || i > digits.last()) {
			return false
		}
	}
	return letters.count() <= l.size-2 && n.grouped(l)
}

// inOwn reports whether the number has the kind's official layout, whatever an
// editor has done to it: blanks around a mark, or wraps. Without punctuation,
// several wraps make it a column.
func (n *number) inOwn(l *layout) bool {
	cuts := n.cuts.below(l.size)
	if !l.groupings[0].within(cuts) || n.with(wrap, l.size).count() > 1 && n.with(punctuation, l.size) == 0 {
		return false
	}
	for ; cuts != 0; cuts = cuts.withoutFirst() {
		gap, want := n.gaps[cuts.first()], l.own[cuts.first()]
		if gap&punctuation != want&punctuation || gap&wide != 0 || want == 0 && gap&wrap == 0 {
			return false
		}
	}
	return n.letters.below(l.size) == 0 || n.lettersAreDigits(l, true)
}

// mayFollowLabel reports whether a label would make a finding of the number. It
// would not of a date and its hour: "CPF emitido em 12/03/2024 10:30".
func (n *number) mayFollowLabel() bool {
	date := n.cuts.below(9) == placesOf(2, 4, 8) || n.cuts.below(9) == placesOf(4, 6, 8)
	long := n.count > minDigits || n.count == minDigits && n.cuts == 0
	return long && n.marks(minDigits)&paren == 0 && (!date || n.gaps[4]&punctuation == 0 || n.gaps[8]&punctuation != 0)
}

// labelled reads a number that follows the label of one of the kinds.
func (s *scanner) labelled(n *number, kinds ident.Kinds) claim {
	if kinds &= s.label(n.start); kinds == 0 {
		return claim{}
	}
	// "CNS ou CNPJ" tries every kind's own length before any other.
	for _, off := range [...]int{0, 1, -1, -2} {
		for _, l := range longestFirst {
			if c := (claim{l, l.size + off, byLabel}); kinds&l.kind != 0 && s.fitsLabel(l, n, c.size) && s.standsAlone(n, c) {
				return c
			}
		}
	}
	if kinds&ident.Phone != 0 {
		return s.phone(n, byLabel)
	}
	return claim{}
}

// fitsLabel reports whether the first size digits can be the labelled value.
func (s *scanner) fitsLabel(l *layout, n *number, size int) bool {
	if n.count < size || n.marks(size)&paren != 0 {
		return false
	}
	if n.letters.below(size) != 0 && (size != l.size || !n.lettersAreDigits(l, true)) {
		return false
	}
	cuts := n.cuts.below(size)
	switch {
	case size == l.size && n.holds(l):
		return true
	case s.validOnly:
		return false
	case size == l.size-2: // only a bare CPF that is valid with two zeros before it
		var buf [maxDigits]byte
		_, v := ident.ReadCell(buf[:0], n.digits[:size], l.kind)
		return l == cpf && n.end(size) == n.start+size && v.Valid && !isLetter(back(s.text[s.floor:n.start], 1))
	case !n.with(comma, size).within(placesOf(3, 6)), n.with(wrap, size).count() > 1:
		return false
	case cuts != 0 && cuts.last() >= l.size-1 && n.gaps[cuts.last()]&punctuation == 0:
		// "CPF 529.982.247-2 3 filhos": a blank ends a number that had none.
		return !n.with(blank, cuts.last()).within(n.with(punctuation, size))
	}
	return true
}
