package find

import (
	"bytes"

	"example.com/sigilo.git/sdk/api"
)

// AppendAs appends the match as text spells it, with other digits in place of
// its own. other is a canonical value with the same length and leading zeros.
// Where text does not show every digit, as in 1.2345678E10, it appends them bare.
func (m *Match) AppendAs(dst, text, other []byte) []byte {
	own := bytes.TrimLeft(m.value[:m.size], "0")
	other = other[len(other)-len(own):]
	start, done := len(dst), 0
	for rest := text[m.Start:m.End]; len(rest) > 0; {
		digit, size := digitAt(rest)
		if m.Kind == api.KindCNPJ && isLetter(rest[0]) && done < len(own) && own[done] == rest[0]&^0x20 {
			digit, size = own[done], 1
		}
		dst = append(dst, rest[:max(1, size)]...)
		if size > 0 && done < len(own) && digit == own[done] {
			last := &dst[len(dst)-1]
			if size == 1 {
				*last = other[done]
			} else {
				*last += other[done] - digit // full-width digits are in order too
			}
			done++
		}
		rest = rest[max(1, size):]
	}
	if done < len(own) {
		return append(dst[:start], other...)
	}
	return dst
}
