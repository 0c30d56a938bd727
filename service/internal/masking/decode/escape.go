package decode

import (
	"bytes"
	"cmp"
	"html"
	"slices"
	"strconv"
	"strings"
)

// An escape is a stretch of a text that stands for other text, or for none.
type escape struct {
	start, end int
	text       string
	layer      layer // characters, if it is left out
	pack       packer
	rtf        bool // it was read as RTF
}

// A layer orders the escapes from the outside in. A token may be percent-encoded,
// and a tag may hold a token, but not the other way round.
type layer int

const (
	wrappedMail layer = iota + 1 // quoted-printable that breaks lines, and so other escapes
	words                        // of a mail header
	characters
	brokenCharacters // of a sort that has some leads left over, perhaps spelled with the others
	mail
	escapedWords // which may go on past an escape
	tokens
	markup
)

// leads are the bytes that an escape other than a token starts with.
const leads = "%&<\\=\x1b"

// escapes returns the escapes in text, in order of their start.
func (s *Searcher) escapes(text []byte, in *view) []escape {
	r := reader{text: text}
	for _, lead := range []byte(leads) {
		if lead == '\\' && bytes.IndexByte(text, lead) >= 0 {
			r.rtf = in != nil && in.rtf || bytes.Contains(text, []byte(`\rtf1`))
		}
		r.readEach(lead)
	}
	r.readEach('_')
	if r.rtf {
		r.readEach('{')
		r.readEach('}')
	}
	r.readTokens()
	s.Unread = s.Unread || r.unread
	slices.SortStableFunc(r.found, func(a, b escape) int { return a.start - b.start })
	return r.found
}

// A reader collects the escapes of a text.
type reader struct {
	text   []byte
	rtf    bool
	found  []escape
	unread bool // it met encoded data that it cannot read
}

func (r *reader) readEach(lead byte) {
	first, broken, wrapped := len(r.found), false, false
	for i := 0; ; {
		n := bytes.IndexByte(r.text[i:], lead)
		if n < 0 {
			break
		}
		if i += n; lead == '=' && at(r.text, i+1) == '?' {
			i = max(i+1, r.encodedWord(i))
			continue
		}
		if lead == '=' && r.nextPiece(i) {
			i++
			continue
		}
		e := r.read(r.text[:i], r.text[i:])
		if e.end == 0 {
			i, broken = i+1, true
			continue
		}
		e.start, e.end, e.layer, e.rtf = i, i+e.end, cmp.Or(e.layer, characters), r.rtf
		r.found, wrapped, i = append(r.found, e), wrapped || e.layer == mail && e.text == "", e.end
		// A form writes a blank as +. Next to an escape that is no sum, and no base64.
		if lead == '%' && at(r.text, i) == '+' && e.text != "/" && e.text != "+" {
			r.found = append(r.found, escape{start: i, end: i + 1, text: " ", layer: characters})
		}
	}
	for i := first; i < len(r.found); i++ {
		if e := &r.found[i]; e.layer == characters && broken {
			e.layer = brokenCharacters
		} else if e.layer == mail && wrapped {
			e.layer = wrappedMail
		}
	}
}

// read takes the text from a lead on, as the functions that it calls do, and
// returns the escape there with its size in end, or none.
func (r *reader) read(before, text []byte) escape {
	switch text[0] {
	case '%':
		return hexByte(text, 1)
	case '&':
		char, size := Reference(text)
		return escape{end: size, text: char}
	case '=':
		return quotedPrintable(before, text)
	case '_': // _x000D_, in Office files
		if at(text, 1) == 'x' && at(text, 6) == '_' {
			return codePoint(text[2:6], 16, 7)
		}
	case '\\':
		if r.rtf {
			if e := rtfControl(text); e.end > 0 {
				return e
			}
		}
		return backslash(text)
	case '<':
		return inlineTag(text)
	case '{', '}':
		return escape{end: 1, layer: markup}
	case '\x1b':
		return colour(text)
	}
	return escape{}
}

// hexByte reads the two hexadecimal digits after a lead of the given size.
func hexByte(text []byte, lead int) escape {
	if !isHex(at(text, lead)) || !isHex(at(text, lead+1)) {
		return escape{}
	}
	return escape{end: lead + 2, text: string([]byte{hexValue(text[lead])<<4 | hexValue(text[lead+1])})}
}

// codePoint reads the number of a character. Half a surrogate pair comes out as
// U+FFFD, which will do: no identifier is spelled with one.
func codePoint(digits []byte, base, size int) escape {
	code, err := strconv.ParseUint(string(digits), base, 21)
	if err != nil {
		return escape{}
	}
	return escape{end: size, text: string(rune(code))}
}

// Reference reads the HTML or XML reference that text starts with, such as
// &nbsp; or &#50;. The size is 0 if there is none.
func Reference(text []byte) (char string, size int) {
	const longest = 40
	size = 1 + span(text[1:min(len(text), longest)], func(c byte) bool { return isAlnum(c) || c == '#' }) + 1
	if at(text, size-1) != ';' {
		return "", 0
	}
	// A semicolon left over means that only a prefix was understood.
	if char = html.UnescapeString(string(text[:size])); len(char) > 1 && strings.HasSuffix(char, ";") {
		return "", 0
	}
	return char, size
}

// backslash reads the escapes of JSON, of programming languages, of SQL dumps
// and of HL7.
func backslash(text []byte) escape {
	c := at(text, 1)
	if i := strings.IndexByte(`\/"'nrte`, c); i >= 0 {
		return escape{end: 2, text: "\\/\"'\n\r\t\x1b"[i : i+1]}
	}
	switch {
	case c == 'u' && len(text) >= 6:
		return codePoint(text[2:6], 16, 6)
	case c == 'x' && !startsHexToken(text[2:]):
		return hexByte(text, 2)
	case '0' <= c && c <= '3' && len(text) >= 4:
		if code, err := strconv.ParseUint(string(text[1:4]), 8, 8); err == nil {
			return escape{end: 4, text: string([]byte{byte(code)})}
		}
	case c == 'X':
		if n := span(text[2:min(len(text), MaxToken)], isHex); n > 0 && n%2 == 0 && at(text, 2+n) == '\\' {
			return escape{end: n + 3, text: string(unhex(text[2 : 2+n])), pack: packHL7}
		}
	case at(text, 2) == '\\':
		if i := strings.IndexByte("FSTRE", c); i >= 0 {
			return escape{end: 3, text: `|^&~\`[i : i+1]}
		} else if c == 'H' || c == 'N' { // highlighting
			return escape{end: 3}
		}
	case bytes.HasPrefix(text, []byte(`\.br\`)):
		return escape{end: 5, text: "\n"}
	}
	return escape{}
}

// rtfSymbols are the controls that stand for a character.
var rtfSymbols = map[string]string{
	"~": "\u00a0", "_": "-", "-": "", "par": "\n", "line": "\n", "tab": "\t", "cell": "\t", "row": "\n",
	"endash": "–", "emdash": "—", "enspace": " ", "emspace": " ", "bullet": "•",
}

// rtfControl reads a control word or symbol. Those that only style the text are
// markup.
func rtfControl(text []byte) escape {
	if at(text, 1) == '\'' {
		return hexByte(text, 2)
	}
	letters := span(text[1:], func(c byte) bool { return 'a' <= c && c <= 'z' })
	if letters == 0 {
		if char, ok := rtfSymbols[string(text[1:min(len(text), 2)])]; ok {
			return escape{end: 2, text: char}
		}
		return escape{}
	}
	word, size := text[1:1+letters], 1+letters
	if at(text, size) == '-' && isDigit(at(text, size+1)) {
		size++
	}
	number := text[size:][:span(text[size:], isDigit)]
	if size += len(number); at(text, size) == ' ' {
		size++
	}
	switch char, isSymbol := rtfSymbols[string(word)]; {
	case isSymbol:
		return escape{end: size, text: char}
	case len(word) == 1 && strings.IndexByte("nrt", word[0]) >= 0, string(word) == "u" && at(number, 0) == '0':
		return escape{} // the JSON or SQL around the RTF wrote it
	case string(word) == "u": // a stand-in for old readers follows
		if at(text, size) == '\\' && at(text, size+1) == '\'' {
			size += len(`\'96`)
		} else if at(text, size) != '\\' {
			size++
		}
		return codePoint(number, 10, min(size, len(text)))
	}
	return escape{end: size, layer: markup}
}

var inlineTags = strings.Fields("span b i u a em strong font mark wbr small big code s ins sub sup")

// IsInlineTag reports whether an HTML element only styles its text, so that a
// number goes on across it.
func IsInlineTag(name []byte) bool {
	return slices.ContainsFunc(inlineTags, func(tag string) bool { return len(tag) == len(name) && strings.EqualFold(tag, string(name)) })
}

func inlineTag(text []byte) escape {
	const longest = 384
	name := bytes.TrimPrefix(text[1:min(len(text), longest)], []byte("/"))
	rest := name[span(name, isAlnum):]
	name = name[:len(name)-len(rest)]
	isBreak := bytes.EqualFold(name, []byte("br"))
	if !isBreak && !IsInlineTag(name) {
		return escape{}
	}
	n := bytes.IndexAny(rest, "<>")
	if n < 0 || rest[n] != '>' {
		return escape{}
	}
	e := escape{end: min(len(text), longest) - len(rest) + n + 1, layer: markup}
	if isBreak {
		e.text = "\n"
	}
	return e
}

// colour reads a terminal's control sequence, such as ESC[01;31m.
func colour(text []byte) escape {
	const longest = 32
	if at(text, 1) == '(' && at(text, 2) == 'B' { // tput resets the character set with the colour
		return escape{end: 3, layer: markup}
	}
	if at(text, 1) != '[' {
		return escape{}
	}
	size := 2 + span(text[2:min(len(text), longest)], func(c byte) bool { return '0' <= c && c <= '?' })
	if c := at(text, size); !isAlnum(c) {
		return escape{}
	}
	return escape{end: size + 1, layer: markup}
}

// at returns text[i], or 0 outside the text.
func at(text []byte, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

// span counts the bytes at the start of text that pass the test.
func span(text []byte, test func(byte) bool) (n int) {
	for n < len(text) && test(text[n]) {
		n++
	}
	return n
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isAlnum(c byte) bool  { return isDigit(c) || c|0x20-'a' < 26 }
func isHex(c byte) bool    { return isDigit(c) || c|0x20-'a' < 6 }
func hexValue(c byte) byte { return c&0xF + c>>6*9 }
