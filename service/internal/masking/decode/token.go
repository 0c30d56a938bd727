package decode

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"
)

// A token is a run of base64 or hexadecimal.
const (
	// MaxToken is the longest that is decoded, in bytes.
	MaxToken = 4096
	// The shortest hold 11 digits.
	minBase64, minHex = 15, 22
	// maxHash is the longest hexadecimal that is taken for a hash or a key.
	maxHash = 1024
)

// The classes of bytes.
const (
	inToken = 1 << iota
	isLead
)

var classes = func() (table [256]uint8) {
	for c := range table {
		if isAlnum(byte(c)) || c == '+' || c == '/' || c == '-' || c == '_' {
			table[c] = inToken
		}
	}
	for _, c := range []byte(leads + "_") {
		table[c] |= isLead
	}
	return table
}()

// Below shortText, one look at each byte is quicker than a search for each lead.
const shortText = 96

// mayHide reports whether text has a lead, or a run as long as a token.
func mayHide(text []byte) bool {
	var seen uint8
	run, longest := 0, 0
	for _, c := range text {
		class := classes[c]
		seen, run = seen|class, (run+1)&-int(class&inToken)
		longest = max(longest, run)
	}
	return seen&isLead != 0 || longest >= minBase64 && !isNumber(text)
}

// isNumber reports whether text is only digits, and too few for a token.
func isNumber(text []byte) bool { return len(text) < minHex && span(text, isDigit) == len(text) }

// readTokens collects the tokens that hold something to search.
func (r *reader) readTokens() {
	text := r.text
	for i := nextCandidate(text, 0); i < len(text); i = nextCandidate(text, i+1) {
		start := i
		for start > 0 && classes[text[start-1]]&inToken != 0 {
			start--
		}
		for i < len(text) && classes[text[i]]&inToken != 0 {
			i++
		}
		if i-start >= minBase64 && !isNumber(text[start:i]) {
			r.readRun(start, i)
		}
	}
}

// nextCandidate returns the next of every eighth position at which eight bytes
// could be in a token, or len(text). Every token covers one. Words do too, so it
// asks for a capital or a digit after the first byte, and for no blank.
func nextCandidate(text []byte, i int) int {
	const ones = 0x0101010101010101
	const tops, lowerBits = 0x80 * ones, 0x60 * (ones - 1)
	for ; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64(text[i : i+8 : i+8])
		notLower := ^word & lowerBits
		if hasBlank := (word-'+'*ones|word)&tops != 0; hasBlank {
			notLower = 0 // which compiles to no branch, as prose could not predict one
		}
		if notLower != 0 {
			return i
		}
	}
	return len(text)
}

// readRun reads the run from start to end. A token may also be one part of it, as
// in /patients/TOKEN/notes or session_TOKEN.
func (r *reader) readRun(start, end int) {
	const maxTries = 8
	for tries := 0; end-start >= minBase64; tries++ {
		part := start + span(r.text[start:end], isAlnum)
		if part < end && tries < maxTries && r.token(start, end) {
			return
		}
		r.token(start, part)
		start = part + 1
	}
}

func (r *reader) token(start, end int) (ok bool) {
	run := r.text[start:end]
	if len(run) < minBase64 {
		return false
	}
	e := escape{start: start, end: end, layer: tokens}
	if digits := bytes.TrimPrefix(bytes.TrimPrefix(run, []byte("0x")), []byte("x")); startsHexToken(digits) && span(digits, isHex) == len(digits) {
		ok = r.hexToken(&e, run[:len(run)-len(digits)], digits)
	} else {
		ok = r.base64Token(&e, run)
	}
	if ok {
		const shortestLine = 60
		after := r.text[end:]
		next := bytes.TrimLeft(after, "\r\n")
		isWrapped := len(run) >= shortestLine && len(run)%4 == 0 && len(next) < len(after) && isAlnum(at(next, 0))
		r.found, r.unread = append(r.found, e), r.unread || isWrapped // a number may go on in the next line
	}
	return ok
}

func startsHexToken(text []byte) bool {
	return len(text) >= minHex && span(text[:minHex], isHex) == minHex
}

func (r *reader) hexToken(e *escape, prefix, digits []byte) (ok bool) {
	if len(digits) <= MaxToken && len(digits)%2 == 0 {
		if decoded := unhex(digits); r.isReadable(decoded) {
			format := "%s%x"
			if bytes.ContainsAny(digits, "ABCDEF") {
				format = "%s%X"
			}
			e.text, e.pack = string(decoded), func(text []byte) []byte { return fmt.Appendf(nil, format, prefix, text) }
			return true
		}
	}
	isBlob := len(digits) > maxHash || len(digits) > maxHash/8 && string(prefix) == "x" // \x… is PostgreSQL's bytea
	r.unread = r.unread || isBlob && span(digits, isDigit) < len(digits)                // or it is just a long number
	return false
}

// base64Token leaves a long run of binary data to package sniff, which also sees
// one that is wrapped.
func (r *reader) base64Token(e *escape, run []byte) (ok bool) {
	if len(run) > MaxToken {
		r.unread = r.unread || IsBase64Text(run[:MaxToken])
		return false
	}
	var buf [192]byte
	encoding := alphabetOf(run)
	decoded, err := encoding.AppendDecode(buf[:0], run)
	if err != nil || !r.isReadable(decoded) {
		return false
	}
	after := r.text[e.end:]
	// A token that needs no padding does not show whether its reader wants any.
	padding := span(after[:min(len(after), -len(run)&3)], func(c byte) bool { return c == '=' })
	switch inJWT := at(r.text, e.start-1) == '.' && at(after, 0) == '.'; {
	case inJWT && !bytes.ContainsAny(run, "+/"):
		encoding = base64.RawURLEncoding
	case padding > 0 || len(run)%4 == 0:
		encoding = encoding.WithPadding(base64.StdPadding)
	}
	e.end, e.text, e.pack = e.end+padding, string(decoded), packBase64(encoding)
	return true
}

func packBase64(encoding *base64.Encoding) packer {
	return func(text []byte) []byte { return encoding.AppendEncode(nil, text) }
}

func alphabetOf(run []byte) *base64.Encoding {
	if bytes.IndexByte(run, '-') >= 0 || bytes.IndexByte(run, '_') >= 0 {
		return base64.RawURLEncoding
	}
	return base64.RawStdEncoding
}

// IsBase64Text reports whether a run is base64 of text, and short enough to be
// searched.
func IsBase64Text(run []byte) bool {
	if len(run) > MaxToken {
		return false
	}
	decoded, err := alphabetOf(run).AppendDecode(nil, run)
	return err == nil && isText(decoded)
}

// signatures start gzip, zip, PDF, PNG and JPEG data.
var signatures = []string{"\x1F\x8B\x08", "PK\x03\x04", "%PDF-", "\x89PNG", "\xFF\xD8\xFF\xE0", "\xFF\xD8\xFF\xE1"}

// isReadable reports whether decoded bytes are text, or have a number in them as
// a binary record may. It notes those that are a packed file, or wide text.
func (r *reader) isReadable(decoded []byte) bool {
	if slices.ContainsFunc(signatures, func(magic string) bool { return bytes.HasPrefix(decoded, []byte(magic)) }) {
		r.unread = true
		return false
	}
	const fewest = 11
	digits, zeros := 0, 0
	for _, c := range decoded {
		switch {
		case isDigit(c):
			digits++
		case c == 0:
			zeros++
		case c != '.' && c != '-' && c != ' ':
			digits, zeros = 0, 0
		}
		if digits >= fewest {
			r.unread = r.unread || zeros >= fewest-1
			return true
		}
	}
	return isText(decoded)
}

// isText allows a few bytes that are not UTF-8, for Windows-1252's accents.
func isText(data []byte) bool {
	strange := 0
	for rest := data; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' && r != '\x1b' {
			return false
		}
		if r == utf8.RuneError {
			strange++
		}
		rest = rest[size:]
	}
	return strange*8 <= len(data)
}

// isScrambled reports whether a value under an identifier's title is as long as
// one, and in some code: DATASUS shifts the digits into signs, and others store
// a hash, which trying every number undoes.
func isScrambled(value []byte) bool {
	const fewest, shortestHash = 11, 24
	if len(value) < fewest {
		return false
	}
	var chars, signs, digits int
	for _, r := range string(value) {
		chars++
		switch {
		case r >= '{' && !unicode.IsLetter(r):
			signs++
		case '0' <= r && r <= '9':
			digits++
		}
	}
	isHash := chars >= shortestHash && 0 < digits && digits < chars &&
		span(value, func(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }) == len(value)
	return chars >= fewest && signs*2 > chars || isHash
}

func unhex(digits []byte) []byte {
	decoded, _ := hex.AppendDecode(nil, digits) // the caller has checked them
	return decoded
}

func packHL7(text []byte) []byte {
	if len(text) == 0 {
		return nil
	}
	return fmt.Appendf(nil, `\X%X\`, text)
}
