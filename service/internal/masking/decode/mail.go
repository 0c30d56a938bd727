package decode

import (
	"bytes"
	"encoding/base64"

	"example.com/sigilo.git/service/internal/masking/lazy"
)

// quotedPrintable reads =C3, or the = that joins a line to the next.
func quotedPrintable(before, text []byte) escape {
	if rest := bytes.TrimPrefix(text[1:], []byte("\r")); at(rest, 0) == '\n' {
		if isPadding(before) {
			return escape{}
		}
		return escape{end: len(text) - len(rest) + 1, layer: mail}
	}
	if at(text, 1) >= 'a' || at(text, 2) >= 'a' || startsHexToken(text[1:]) && at(text, 2) != 'D' {
		return escape{}
	}
	// In id=2026…, the digits are the value's own.
	next := at(text, 3)
	if isDigit(at(text, 1)) && isDigit(at(text, 2)) && !isDigit(at(before, len(before)-1)) && next != '=' && next != '\r' && next != '\n' {
		return escape{}
	}
	if e := hexByte(text, 1); e.end > 0 && (e.text[0] >= ' ' || e.text == "\t" || e.text == "\r" || e.text == "\n") {
		e.layer = mail
		return e
	}
	return escape{}
}

// isPadding reports whether an = at the end of a line closes the base64 before it.
// Mail wraps its lines at 76 characters.
func isPadding(before []byte) bool {
	line := before[max(0, len(before)-MaxToken):]
	line = line[bytes.LastIndexByte(line, '\n')+1:]
	start := len(line)
	for start > 0 && classes[line[start-1]]&inToken != 0 {
		start--
	}
	run, isFull := line[start:], 73 <= len(line) && len(line) <= 75
	return bytes.HasSuffix(line, []byte("=")) || !isFull && len(run) >= minBase64 && len(run)%4 == 3 && IsBase64Text(run)
}

// wordPattern is RFC 2047's, with the blanks that part the word from a next one.
var wordPattern = lazy.Regexp(`^=\?[\w*-]+\?(?:[Bb]\?([\w+/]*)=*|[Qq]\?([^?\r\n]*))\?=(?:(\s+)=\?)?`)

// encodedWord reads the =?UTF-8?B?…?= of a header at text[i], and returns where it
// ends, or i. Readers show no blank between two words, so a number may go on in
// the next.
func (r *reader) encodedWord(i int) (end int) {
	text := r.text[i:min(len(r.text), i+MaxToken)]
	m := wordPattern().FindSubmatchIndex(text)
	if m == nil {
		return i
	}
	end = m[1]
	if m[6] >= 0 { // another word follows
		end = m[7]
	}
	turn := words
	if next := at(text, end); classes[next]&isLead != 0 && next != '=' || next == '+' {
		turn = escapedWords
	}
	add := func(start, end int, text string, pack packer) {
		r.found = append(r.found, escape{start: i + start, end: i + end, text: text, layer: turn, pack: pack})
	}
	from, to := m[4], m[5]
	if m[2] >= 0 {
		from, to = m[2], m[3]
	}
	add(0, from, "", nil)
	if m[2] >= 0 {
		decoded, _ := base64.RawStdEncoding.AppendDecode(nil, text[from:to]) // of a damaged word, what a reader shows
		to += span(text[to:], func(c byte) bool { return c == '=' })
		add(from, to, string(decoded), packBase64(base64.StdEncoding))
	}
	for j := from; m[4] >= 0 && j < to; j++ {
		if text[j] == '_' {
			add(j, j+1, " ", nil)
		} else if e := hexByte(text[j:to], 1); text[j] == '=' && e.end > 0 {
			add(j, j+e.end, e.text, nil)
		}
	}
	add(to, end, "", nil)
	return i + end
}

// pieceName is what RFC 2231 puts between the pieces of a long file name.
var pieceName = lazy.Regexp(`"?;\s*[\w-]+\*[1-9]\d?\*?$`)

// nextPiece reads the seam in filename*0="529.98"; filename*1="2.247-25", if the =
// at text[i] is in one.
func (r *reader) nextPiece(i int) bool {
	const longest = 48
	if at(r.text, i-1) != '*' && at(r.text, i-2) != '*' && at(r.text, i-3) != '*' {
		return false
	}
	seam := pieceName().Find(r.text[max(0, i-longest):i])
	if seam == nil {
		return false
	}
	end := i + 1
	if at(r.text, end) == '"' {
		end++
	}
	r.found = append(r.found, escape{start: i - len(seam), end: end, layer: characters})
	return true
}

// inWord reports whether byte i of a view of encoded words came from within one.
func (v *view) inWord(i int) bool {
	start, _ := v.Source(i, i+1)
	before := v.source[max(0, start-MaxToken):start]
	before = before[:max(0, bytes.LastIndexByte(before, '?'))]
	return bytes.HasSuffix(before, []byte("?q")) || bytes.HasSuffix(before, []byte("?Q"))
}
