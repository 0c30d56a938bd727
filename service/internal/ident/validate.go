package ident

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/charset"
)

// Validate says whether value's check digits hold. It ignores spaces, dots,
// dashes, slashes and letter case, and pads nothing. An empty kind follows from
// the length; any other must have passed CheckKind.
func Validate(value string, kind api.Kind) api.Verdict {
	var buf [32]byte
	text := []byte(value)
	canonical := AppendCanonical(buf[:0], text)
	length, reason := utf8.RuneCount(canonical), api.Reason("")
	if n, ok := readScientific(bytes.TrimSpace(text)); ok {
		length, reason = n.length, api.ReasonCharacters
		if n.missing() > 0 {
			reason = api.ReasonDigitsLost
		}
	}
	set := setOf(kind)
	if kind == "" {
		set = ofLength(length, CPF|CNS|CNPJ)
	}
	if reason == "" {
		reason = Check(set, canonical)
	}
	return verdict(set, reason)
}

func verdict(kind Kinds, reason api.Reason) api.Verdict {
	return api.Verdict{Kind: kind.Kind(), Valid: reason == "", Reason: reason}
}

// ofLength returns the first of the kinds whose values have that length, or 0.
func ofLength(length int, kinds Kinds) Kinds {
	for kind := CPF; kind&Checked != 0; kind <<= 1 {
		if kinds&kind != 0 && kind.Length() == length {
			return kind
		}
	}
	return 0
}

// Canonical returns value without its separators, and in upper case: the one
// spelling under which a valid identifier is stored and compared.
func Canonical(value string) string { return string(AppendCanonical(nil, []byte(value))) }

// AppendCanonical appends to dst what Canonical returns.
func AppendCanonical(dst, value []byte) []byte {
	for len(value) > 0 {
		if isDigit(value[0]) {
			dst, value = append(dst, value[0]), value[1:]
			continue
		}
		r, size := charset.DecodeRune(value)
		switch digit := DigitOf(r); {
		case digit != 0:
			dst = append(dst, digit)
		case isLower(value[0]):
			dst = append(dst, value[0]-'a'+'A')
		case MarkOf(r) == 0 && !unicode.IsSpace(r):
			dst = append(dst, value[:size]...)
		}
		value = value[size:]
	}
	return dst
}

// Check returns why a canonical value is not valid as one kind, or "" if it is.
func Check(kind Kinds, value []byte) api.Reason {
	for i, c := range value {
		if !isDigit(c) && (kind != CNPJ || !isUpper(c) || i == 12 || i == 13) {
			return api.ReasonCharacters
		}
	}
	switch {
	case len(value) == 0 || len(value) != kind.Length():
		return api.ReasonLength
	case bytes.Equal(value[1:], value[:len(value)-1]):
		return api.ReasonRepeatedDigits
	case kind == CNS && (value[0] == '0' || '3' <= value[0] && value[0] <= '6'):
		return api.ReasonPrefix
	}
	var buf [15]byte
	if !bytes.Equal(complete(kind, append(buf[:0], value[:baseLength(kind, value[0])]...)), value) {
		return api.ReasonCheckDigits
	}
	return ""
}

// baseLength returns how many characters come before those that are computed.
func baseLength(kind Kinds, first byte) int {
	switch {
	case kind == CNS && first <= '2':
		return 11
	case kind == CNS, kind == PIS:
		return kind.Length() - 1
	}
	return kind.Length() - 2
}

// complete appends the check digits to base. One provisional CNS base in eleven
// has none, and comes back as it is.
func complete(kind Kinds, base []byte) []byte {
	switch kind {
	case CPF:
		base = append(base, mod11(base, 11))
		return append(base, mod11(base, 11))
	case CNPJ:
		base = append(base, mod11(base, 9))
		return append(base, mod11(base, 9))
	case PIS:
		return append(base, mod11(base, 9))
	}
	sum := 0
	for i, c := range base {
		sum += int(c-'0') * (15 - i)
	}
	digit := byte((11 - sum%11) % 11)
	switch definitive := len(base) == 11; {
	case definitive && digit == 10:
		return append(base, "0018"...)
	case definitive:
		return append(base, '0', '0', '0', '0'+digit)
	case digit == 10:
		return base
	}
	return append(base, '0'+digit)
}

// mod11 returns the check digit under weights that go from 2, at the right, up
// to top and start again. A CNPJ's letter counts as its distance from '0'.
func mod11(base []byte, top uint) byte {
	var sum, weight uint = 0, 2
	for i := len(base) - 1; i >= 0; i-- {
		sum += uint(base[i]-'0') * weight
		if weight++; weight > top {
			weight = 2
		}
	}
	return '0' + byte(sum*10%11%10)
}
