package document

import (
	"bytes"
	"iter"
	"slices"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/ident/charset"
	"example.com/sigilo.git/service/internal/masking/document/field"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/lazy"
)

// maxAligned is longer than a line of any report.
const maxAligned = 1024

// An alignedCell is some words of a line, with two blanks or more to each side.
type alignedCell struct {
	start, end  int // in bytes
	left, right int // in characters
	kinds       ident.Kinds
}

// A title is a cell of a header that names a kind.
type title struct {
	alignedCell
	next int // where the next column starts, in characters
}

// A report follows a table whose columns are aligned with blanks.
type report struct {
	names  *field.Names
	titles []title // of the last header
}

// isAligned reports whether a text has a number under an aligned title.
func isAligned(head []byte, names *field.Names) bool {
	r := report{names: names}
	for line := range stream.Lines(head) {
		if len(r.titled(line)) > 0 {
			return true
		}
	}
	return false
}

// readAligned reads a text as prose, but for the numbers under titles.
func readAligned(in *stream.Stream) {
	r := report{names: &in.Job().Names}
	prose, value := in.NewValue(), in.NewValue()
	for rest := in.Peek(maxAligned + 1); len(rest) > 0; rest = in.Peek(maxAligned + 1) {
		line, at := stream.FirstLine(rest[:min(len(rest), maxAligned+1)]), 0
		for _, cell := range r.titled(line) {
			prose.Take(cell.start - at)
			prose.End()
			value.Named, at = cell.kinds, cell.end
			value.Take(cell.end - cell.start)
			value.End()
		}
		prose.Take(len(line) - at)
	}
	prose.End()
}

// titled takes the next line, and returns its numbers that are under a title.
func (r *report) titled(line []byte) (numbers []alignedCell) {
	if len(line) > maxAligned || len(r.titles) == 0 && !hasGap(line) {
		return nil
	}
	words := line
	if bytes.IndexByte(line, '\x1b') >= 0 {
		words = colours().ReplaceAll(line, nil)
	}
	if field.Digits(words) < 5 && !bytes.ContainsAny(words, ":=[*") {
		r.learn(line)
		return nil
	}
	// It goes by words, since a name that fills its column leaves only one blank.
	done := 0
	for cell := range alignedCells(line, 1) {
		i := slices.IndexFunc(r.titles, cell.isUnder)
		if i < 0 || cell.start < done {
			continue
		}
		cell.kinds = r.titles[i].kinds
		if !field.Plausible(line[cell.start:cell.end]) {
			cell = groupAround(line, cell)
		}
		if cell.start >= done && field.Plausible(line[cell.start:cell.end]) {
			numbers, done = append(numbers, cell), cell.end
		}
	}
	return numbers
}

func hasGap(line []byte) bool {
	return bytes.Contains(line, []byte("  ")) || bytes.Contains(line, []byte("\u00a0\u00a0")) || bytes.Contains(line, []byte("\xa0\xa0"))
}

// colours take no room on a terminal.
var colours = lazy.Regexp(`\x1b\[[\d;]*m`)

// isUnder allows for a number that is aligned to the right of a short title.
func (c alignedCell) isUnder(t title) bool {
	return t.left < c.right && (c.left < t.right || c.right < t.next)
}

// groupAround widens a word to its cell, for a number such as 700 0000 0000 0005.
func groupAround(line []byte, word alignedCell) alignedCell {
	for cell := range alignedCells(line, 2) {
		if cell.end >= word.end {
			word.start, word.end = cell.start, cell.end
			break
		}
	}
	return word
}

// learn takes a line of words for the header, if it has columns and names a kind.
func (r *report) learn(line []byte) {
	const widest = 20 // of a column of identifiers
	var titles []title
	cells := slices.Collect(alignedCells(line, 2))
	for i, cell := range cells {
		if cell.kinds = r.names.Role(line[cell.start:cell.end]).Kinds; cell.kinds != 0 {
			t := title{cell, cell.left + widest}
			if i+1 < len(cells) {
				t.next = cells[i+1].left
			}
			titles = append(titles, t)
		}
	}
	if len(cells) > 1 && titles != nil {
		r.titles = titles
	}
}

// alignedCells yields the stretches of a line that the given number of blanks part.
func alignedCells(line []byte, blanks int) iter.Seq[alignedCell] {
	return func(yield func(alignedCell) bool) {
		var cell alignedCell
		for i, column := 0, 0; i < len(line); column++ {
			r, size := charset.DecodeRune(line[i:])
			if r == '\x1b' {
				if at := colours().FindIndex(line[i:]); at != nil && at[0] == 0 {
					size, column = at[1], column-1
				}
			} else if r > ' ' && r != '\u00a0' {
				if cell.end > 0 && column-cell.right >= blanks {
					if !yield(cell) {
						return
					}
					cell.end = 0
				}
				if cell.end == 0 {
					cell.start, cell.left = i, column
				}
				cell.end, cell.right = i+size, column+1
			}
			i += size
		}
		if cell.end > 0 {
			yield(cell)
		}
	}
}
