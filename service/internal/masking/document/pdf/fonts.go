package pdf

import (
	"fmt"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"example.com/sigilo.git/service/internal/masking/document/pdf/object"
)

// The masked file's text is in Courier, which every viewer has, and whose letters
// are all as wide. It has only Latin-1. Invisible text needs no shapes, though, so
// any other character takes the code of a Latin one, in a copy of the font that
// declares it to mean that character. There is a copy for each block of Unicode.
const (
	courierWidth = 0.6  // of the font's size
	courierSize  = 0.85 // for a line of height 1
	blockSize    = 64
	firstCode    = '0'
)

// fonts holds the copies, by the first character of their block. Latin-1 is 0.
type fonts map[rune]*object.Ref

// appendText appends the content that sets spans, and adds its fonts to used.
func (f fonts) appendText(content []byte, spans []span, used object.Dict) []byte {
	content = append(content, "BT\n"...)
	for _, s := range spans {
		const fill, invisible = 0, 3
		size, mode := courierSize*s.size, invisible
		stretch := max(s.width, 0.01) / (courierWidth * float64(utf8.RuneCountInString(s.text)))
		if s.visible {
			stretch, mode = min(stretch, size), fill
		}
		along, up := point{stretch, 0}.turned(s.angle), point{0, size}.turned(s.angle)
		content = fmt.Appendf(content, "%.3f %.3f %.3f %.3f %.2f %.2f Tm %d Tr", along.x, along.y, up.x, up.y, s.origin.x, s.origin.y, mode)
		for text := []rune(s.text); len(text) > 0; {
			block, _ := encode(text[0])
			var codes []byte
			for ; len(text) > 0; text = text[1:] {
				next, code := encode(text[0])
				if next != block {
					break
				}
				codes = append(codes, code)
			}
			name := object.Name(fmt.Sprintf("U%X", block))
			used[name] = f.font(block)
			content = fmt.Appendf(content, " /%s 1 Tf <%x> Tj", name, codes) // in hexadecimal, text cannot become syntax
		}
		content = append(content, '\n')
	}
	return append(content, "ET\n"...)
}

func encode(r rune) (block rune, code byte) {
	if r <= 0xFF {
		return 0, byte(r)
	}
	return r - r%blockSize, byte(firstCode + r%blockSize)
}

func (f fonts) font(block rune) *object.Ref {
	if f[block] != nil {
		return f[block]
	}
	font := object.Dict{
		"Type": object.Name("Font"), "Subtype": object.Name("Type1"),
		"BaseFont": object.Name("Courier"), "Encoding": object.Name("WinAnsiEncoding"),
	}
	if block != 0 {
		font["ToUnicode"] = &object.Ref{Value: object.Pack(object.Dict{}, unicodeMap(block))}
	}
	f[block] = &object.Ref{Value: font}
	return f[block]
}

func unicodeMap(block rune) []byte {
	text := fmt.Appendf(nil, "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /U%X def /CMapType 2 def\n"+
		"1 begincodespacerange <00> <FF> endcodespacerange\n%d beginbfchar\n", block, blockSize)
	for i := range rune(blockSize) {
		text = fmt.Appendf(text, "<%02X> <", firstCode+i)
		for _, unit := range utf16.AppendRune(nil, block+i) {
			text = fmt.Appendf(text, "%04X", unit)
		}
		text = append(text, ">\n"...)
	}
	return slices.Concat(text, []byte("endbfchar endcmap CMapName currentdict /CMap defineresource pop end end\n"))
}
