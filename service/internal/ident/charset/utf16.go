package charset

import (
	"encoding/binary"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"example.com/sigilo.git/sdk/api"
)

// Decode returns src as [EightBit] text. It loses nothing, so that
// [Encoding.Append] gives the same bytes back: a byte-order mark stays, and
// half a surrogate pair takes three bytes, as if it were a character.
func (e Encoding) Decode(src io.Reader) io.Reader {
	if e == EightBit {
		return src
	}
	return transform.NewReader(src, &utf16Decoder{encoding: e})
}

// Append appends to dst, in the encoding e, whole characters that came from
// [Encoding.Decode].
func (e Encoding) Append(dst, text []byte) []byte {
	if e == EightBit {
		return append(dst, text...)
	}
	for len(text) > 0 {
		r, size := DecodeWide(text)
		if r > 0xFFFF {
			var high rune
			high, r = utf16.EncodeRune(r)
			dst = e.appendUnit(dst, high)
		}
		dst, text = e.appendUnit(dst, r), text[size:]
	}
	return dst
}

// DecodeWide returns the first character of UTF-16 text that came from
// [Encoding.Decode], and its size there.
func DecodeWide(text []byte) (r rune, size int) {
	if len(text) >= 3 && text[0] == 0xED {
		return 0xD000 | rune(text[1]&0x3F)<<6 | rune(text[2]&0x3F), 3
	}
	return utf8.DecodeRune(text)
}

func (e Encoding) unit(b []byte) rune {
	if e == UTF16BE {
		return rune(binary.BigEndian.Uint16(b))
	}
	return rune(binary.LittleEndian.Uint16(b))
}

func (e Encoding) appendUnit(dst []byte, r rune) []byte {
	if e == UTF16BE {
		return binary.BigEndian.AppendUint16(dst, uint16(r))
	}
	return binary.LittleEndian.AppendUint16(dst, uint16(r))
}

type utf16Decoder struct {
	transform.NopResetter
	encoding Encoding
	// digitPairs counts the units in a row that read as two 8-bit digits. Text
	// appended in another encoding looks like rare Chinese, and hides its numbers.
	digitPairs int
}

func (d *utf16Decoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	for size := 0; nSrc < len(src); nSrc += size {
		rest := src[nSrc:]
		switch {
		case len(rest) == 1 && atEOF:
			return nDst, nSrc, api.Errorf(api.CodeUnreadable, "the UTF-16 text ends in half a character: it was cut short, or mixes encodings; save it again as UTF-8")
		case len(rest) == 1, len(rest) < 4 && !atEOF && utf16.IsSurrogate(d.encoding.unit(rest)):
			return nDst, nSrc, transform.ErrShortSrc
		case len(dst)-nDst < utf8.UTFMax:
			return nDst, nSrc, transform.ErrShortDst
		case !inNumber(rest[0]) || !inNumber(rest[1]):
			d.digitPairs = 0
		case d.digitPairs == 4:
			return nDst, nSrc, api.Errorf(api.CodeUnreadable, "the text mixes UTF-16 with another encoding; save all of it as UTF-8")
		default:
			d.digitPairs++
		}
		r := d.encoding.unit(rest)
		size = 2
		if utf16.IsSurrogate(r) {
			if len(rest) < 4 || utf16.DecodeRune(r, d.encoding.unit(rest[2:])) == utf8.RuneError {
				nDst += copy(dst[nDst:], []byte{0xED, 0x80 | byte(r>>6)&0x3F, 0x80 | byte(r)&0x3F})
				continue
			}
			r, size = utf16.DecodeRune(r, d.encoding.unit(rest[2:])), 4
		}
		nDst += utf8.EncodeRune(dst[nDst:], r)
	}
	return nDst, nSrc, nil
}

func inNumber(b byte) bool { return '-' <= b && b <= '9' }
