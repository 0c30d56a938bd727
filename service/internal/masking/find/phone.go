package find

import (
	"bytes"

	"example.com/sigilo.git/service/internal/ident"
)

const (
	minPhone = 8  // a landline without its area code
	maxPhone = 14 // 55, a trunk zero, the area code and a mobile number
)

// areaCodes lists, for each first digit, the second digits in use.
var areaCodes = [10]string{1: "123456789", 2: "12478", 3: "1234578", 4: "123456789", 5: "1345", 6: "123456789", 7: "134579", 8: "123456789", 9: "123456789"}

// nationalPhone drops the country code and the trunk zero from a phone number's
// digits, and reports whether the rest is a Brazilian number.
func nationalPhone(digits []byte) ([]byte, bool) {
	if len(digits) >= 12 {
		digits = bytes.TrimPrefix(digits, []byte("55"))
	}
	if len(digits) >= 11 {
		digits = bytes.TrimPrefix(digits, []byte("0"))
	}
	local := digits
	if len(digits) >= 10 {
		local = digits[2:]
		if !bytes.Contains([]byte(areaCodes[digits[0]-'0']), digits[1:2]) {
			return digits, false
		}
	}
	return digits, len(local) == 9 && local[0] == '9' || len(local) == 8 && local[0] >= '2'
}

// matchSignedPhone reads a phone number that starts with the "(" or "+" at text[i].
func (s *scanner) matchSignedPhone(m *Match, i int) bool {
	first := i + 1
	if s.text[i] == '(' && at(s.text, first) == '+' {
		first++
	}
	if s.kinds&ident.Phone == 0 || !isDigit(at(s.text, first)) {
		return false
	}
	var n number
	n.read(s.text, first)
	closed := n.cuts != 0 && n.cuts.first() <= 3 && n.gaps[n.cuts.first()]&paren != 0
	if s.text[i] == '(' && !closed || s.text[i] == '+' && string(n.digits[:2]) != "55" || !n.describe(m, s.phone(&n, byLabel)) {
		return false
	}
	m.Start = i
	return true
}

// unlabelledPhone reads a phone number by its layout and the words before it.
func (s *scanner) unlabelledPhone(n *number) claim {
	if s.kinds&ident.Phone == 0 {
		return claim{}
	}
	before := s.before(n.start)
	if c := s.phone(n, byDigits); c.layout != nil {
		// An area code and a dash make a phone number, whatever it is called.
		if (n.cuts.below(c.size) == 0 || c.size < 10) && ident.PhoneHint(before) == ident.RecordHint {
			return claim{}
		}
		return c
	}
	c := s.phone(n, byLabel)
	if c.layout == nil || n.areYears(c.size) {
		return claim{}
	}
	dashed := n.cuts.has(c.size-4) && n.gaps[c.size-4]&dash != 0
	assigned := bytes.HasSuffix(bytes.TrimRight(before, ` *"`), []byte(":"))
	if (dashed || assigned || c.size > minPhone) && ident.PhoneHint(before) == ident.ContactHint || dashed && continuesList(before) {
		return c
	}
	return claim{}
}

// continuesList reports whether all that parts a number from the last finding is
// the "ou" or the slash of "3222-1234 ou 3222-5678".
func continuesList(before []byte) bool {
	link := string(bytes.TrimSpace(before))
	return link == "ou" || link == "/"
}

// phone reads n as a phone number. Without a label or a sign, its layout must
// tell it from other numbers.
func (s *scanner) phone(n *number, why evidence) claim {
	if s.kinds&ident.Phone == 0 {
		return claim{}
	}
	for size := min(n.count, maxPhone); size >= minPhone; size-- {
		national, ok := nationalPhone(n.digits[:size])
		if !ok || n.letters.below(size) != 0 || n.marks(size)&(comma|wide) != 0 || n.with(wrap, size).count() > 1 {
			continue
		}
		// Separators go around the area code, after a mobile's 9, and before the
		// last four digits.
		area, local := size-len(national), size-8-len(national)%2
		cuts := n.cuts.below(size)
		usual := cuts.within(placesOf(min(area, 2), area, local, size-8, size-4))
		mobile, dashed := len(national)%2 == 1, n.gaps[size-4]&dash != 0
		switch hasArea := len(national) >= 10; {
		case why == byLabel && hasArea:
			usual = usual || cuts.within(placesOf(min(area, 2), area, local, size-6, size-3)) // 11 987 654 321
		case why == byLabel:
		case !hasArea:
			usual = usual && mobile && dashed
		case !mobile:
			usual = usual && cuts.has(local) && (dashed || n.gaps[local]&paren != 0)
		}
		if c := (claim{phone, size, why}); usual && s.standsAlone(n, c) {
			return c
		}
	}
	return claim{}
}
