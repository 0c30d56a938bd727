package object

import (
	"bytes"
	"encoding/hex"
	"strconv"
	"strings"
)

const (
	maxNesting = 64
	maxValues  = 2_000_000
)

// A Parser reads values and keywords in turn, from a file or a page's content.
// After a failure it reads as if the data had ended.
type Parser struct {
	Err error
	// Comments holds the comments that were passed over, one to a line.
	Comments []byte

	data   []byte
	pos    int
	values int             // in the arrays and dictionaries so far
	ref    func(int) Value // nil in a page's content, which has no references
}

// NewParser returns a Parser for a page's content.
func NewParser(content []byte) *Parser { return &Parser{data: content} }

// More reports whether there is anything left to read.
func (p *Parser) More() bool {
	for p.Err == nil && p.pos < len(p.data) {
		switch b := p.data[p.pos]; {
		case b == '%':
			comment := p.while(func(b byte) bool { return b != '\r' && b != '\n' })
			p.Comments = append(append(p.Comments, comment[1:]...), '\n')
		case isSpace(b):
			p.pos++
		default:
			return true
		}
	}
	return false
}

// Next returns the next value or keyword.
func (p *Parser) Next() Value { return p.value(0) }

func (p *Parser) value(depth int) Value {
	switch {
	case !p.More() || depth > maxNesting:
		p.fail(Damaged())
		return nil
	case p.take("/"):
		return p.name()
	case p.take("("):
		return p.literal()
	case p.take("["):
		return p.items("]", depth)
	case p.take("<<"):
		return pairUp(p.items(">>", depth))
	case p.take("<"):
		return String(unhex(p.until(">")))
	case !isRegular(p.data[p.pos]):
		p.pos++
		return Keyword(p.data[p.pos-1 : p.pos])
	}
	return p.word()
}

func (p *Parser) word() Value {
	word := string(p.while(isRegular))
	switch {
	case word == "null":
		return nil
	case word == "true", word == "false":
		return word == "true"
	case strings.Trim(word, "+-.0123456789") != "":
		return Keyword(word)
	}
	number, err := strconv.ParseFloat(word, 64)
	if err != nil {
		return 0.0 // as viewers take it
	}
	if p.ref != nil && p.takeAfterGeneration("R") {
		return p.ref(int(number))
	}
	return number
}

// takeAfterGeneration takes the rest of "12 0 R" or "12 0 obj", if that is next.
func (p *Parser) takeAfterGeneration(keyword string) bool {
	start := p.pos
	p.while(isSpace)
	generation := p.while(func(b byte) bool { return '0' <= b && b <= '9' })
	p.while(isSpace)
	if len(generation) > 0 && p.take(keyword) {
		return true
	}
	p.pos = start
	return false
}

func (p *Parser) items(end string, depth int) Array {
	items := Array{}
	for p.Err == nil && (!p.More() || !p.take(end)) {
		if p.values++; p.values > maxValues {
			p.fail(TooLarge(maxValues, "values"))
		}
		items = append(items, p.value(depth+1))
	}
	return items
}

// pairUp makes a dictionary. What has no key, or is overwritten, is kept under a
// key of its own, where a search still finds it.
func pairUp(items Array) Dict {
	dict := make(Dict, len(items)/2)
	var spare Array
	for i := 0; i < len(items); i++ {
		key, ok := items[i].(Name)
		if !ok || i+1 == len(items) {
			spare = append(spare, items[i])
			continue
		}
		if old, ok := dict[key]; ok {
			spare = append(spare, old)
		}
		i++
		dict[key] = items[i]
	}
	if spare != nil {
		dict["Spare"] = append(spare, dict["Spare"])
	}
	return dict
}

func (p *Parser) name() Name {
	var name []byte
	for word := p.while(isRegular); len(word) > 0; word = word[1:] {
		if word[0] == '#' && len(word) > 2 && isHex(word[1]) && isHex(word[2]) {
			name, word = append(name, unhex(word[1:3])...), word[2:]
		} else {
			name = append(name, word[0])
		}
	}
	return Name(name)
}

func (p *Parser) literal() String {
	var text []byte
	for depth := 1; p.pos < len(p.data); {
		b := p.data[p.pos]
		p.pos++
		switch b {
		case '\\':
			text = p.appendEscape(text)
			continue
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return String(text)
			}
		}
		text = append(text, b)
	}
	p.fail(Damaged())
	return ""
}

func (p *Parser) appendEscape(text []byte) []byte {
	if p.pos == len(p.data) || p.take("\r\n") || p.take("\r") || p.take("\n") {
		return text
	}
	start := p.pos
	if octal := p.while(func(b byte) bool { return '0' <= b && b <= '7' && p.pos < start+3 }); len(octal) > 0 {
		code, _ := strconv.ParseUint(string(octal), 8, 16) // three octal digits fit
		return append(text, byte(code))
	}
	p.pos++
	if i := strings.IndexByte("nrtbf", p.data[start]); i >= 0 {
		return append(text, "\n\r\t\b\f"[i])
	}
	return append(text, p.data[start])
}

// SkipInlineImage passes over the data after the operator ID. Nothing gives its
// length, so it ends at the first EI that text follows.
func (p *Parser) SkipInlineImage() {
	for p.until("EI"); p.Err == nil; p.until("EI") {
		next := p.data[p.pos:min(p.pos+16, len(p.data))]
		isBinary := bytes.ContainsFunc(next, func(r rune) bool { return r > '~' || r < '\t' })
		if len(next) == 0 || isSpace(next[0]) && !isBinary {
			return
		}
	}
}

func (p *Parser) fail(err error) {
	if p.Err == nil {
		p.Err = err
	}
}

func (p *Parser) take(text string) bool {
	found := len(p.data)-p.pos >= len(text) && string(p.data[p.pos:p.pos+len(text)]) == text
	if found {
		p.pos += len(text)
	}
	return found
}

func (p *Parser) while(accept func(byte) bool) []byte {
	start := p.pos
	for p.pos < len(p.data) && accept(p.data[p.pos]) {
		p.pos++
	}
	return p.data[start:p.pos]
}

// until returns what comes before end, and passes over both.
func (p *Parser) until(end string) []byte {
	before, after, found := bytes.Cut(p.data[p.pos:], []byte(end))
	p.pos = len(p.data) - len(after)
	if !found {
		p.fail(Damaged())
	}
	return before
}

// unhex ignores whatever is not a hexadecimal digit.
func unhex(text []byte) []byte {
	digits := make([]byte, 0, len(text)+1)
	for _, b := range text {
		if isHex(b) {
			digits = append(digits, b)
		}
	}
	if len(digits)%2 == 1 {
		digits = append(digits, '0')
	}
	data, _ := hex.AppendDecode(nil, digits) // whole pairs of digits
	return data
}

func isSpace(b byte) bool {
	return b == ' ' || b == '\n' || b == '\r' || b == '\t' || b == '\f' || b == 0
}
func isRegular(b byte) bool { return !isSpace(b) && strings.IndexByte("()<>[]{}/%", b) < 0 }
func isHex(b byte) bool     { return '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'f' }
