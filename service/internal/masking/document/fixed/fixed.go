// Package fixed reads fixed-width records, such as those of BPA, APAC and CNAB,
// whose fields run together. It knows no layout. A column is a position whose
// digits pass the check on line after line.
package fixed

import (
	"bytes"
	"slices"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/find"
	"example.com/sigilo.git/service/internal/masking/lazy"
)

const (
	// The lines of any layout lie between these.
	minRecord, maxRecord = 32, 4096
	// batchSize is how much is judged together. Each batch finds its own columns,
	// since a new type of record may start anywhere.
	batchSize = 256 << 10
)

// Is reports whether a text that begins with head is records. It is if most of
// its lines look it, or if it has a column beyond doubt.
func Is(head []byte, kinds ident.Kinds) bool {
	var lines, glued, plain int
	for line := range stream.Lines(head) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		lines++
		if run, isWord := gluedDigits(line); run > 0 && len(line) <= maxRecord {
			glued++
			if run > ident.CNS.Length() && !isWord && len(line) >= minRecord && !isMessage(line) {
				plain++
			}
		}
	}
	if glued == 0 || glued*2 < lines {
		return false
	}
	return plain*2 >= lines || slices.ContainsFunc(findFields(head, kinds, false).fields, func(f field) bool { return f.glued })
}

var wordOrHex = lazy.Regexp(`(?:^| )[a-z]{4,}\s|^\d*[A-F][\dA-F]*\s*$`)

// isMessage reports whether a line has the punctuation or the words of a log, or
// is all hexadecimal.
func isMessage(line []byte) bool {
	return bytes.ContainsAny(line, ":={}<>\"|;\t") || wordOrHex().Match(line)
}

// gluedDigits returns the most digits that a line has in a row, other than in a
// decimal, a cell of a table, a hash or a document's key. They are a word if each
// long run stands between blanks, as an order's number in a log does.
func gluedDigits(line []byte) (most int, isWord bool) {
	isWord = true
	for start, end := range digitRuns(line) {
		if end-start > ident.CPF.Length() && !isKey(line[start:end]) && mayBorder(line, start-1) && mayBorder(line, end) {
			most = max(most, end-start)
			isWord = isWord && start > 0 && line[start-1] == ' ' && (end == len(line) || line[end] <= ' ')
		}
	}
	return most, isWord
}

func mayBorder(line []byte, i int) bool {
	if i < 0 || i >= len(line) {
		return true
	}
	c := line[i]
	return bytes.IndexByte([]byte(".,;|\t\"'-_/()"), c) < 0 && (c < 'a' || c > 'f')
}

// Read reads the rest of a stream as records. What is outside the columns is
// searched as prose, and every finding is masked at its own width.
func Read(in *stream.Stream) {
	job := in.Job()
	prose, value := in.NewValue(), in.NewValue()
	prose.Spell = func(dst, text []byte, m find.Match) ([]byte, error) {
		spelled, err := job.Placeholder(dst, text, m)
		return fit(spelled, len(dst), text[m.Start:m.End]), err
	}
	for {
		// The last batch takes in what would be too short a one after it.
		batch := in.Peek(batchSize*3/2 + 1)
		if len(batch) == 0 {
			break
		} else if len(batch) > batchSize*3/2 {
			batch = batch[:batchSize]
			if n := bytes.LastIndexAny(batch, "\r\n"); n > 0 {
				batch = batch[:n+1]
			}
		}
		verdict := findFields(batch, job.Searcher.Finder.Kinds(), true)
		if verdict.tooFew {
			job.NotInspected("fixed-width records, too few to tell their columns")
		}
		at := 0
		for _, f := range verdict.fields {
			prose.Take(f.start - at)
			prose.End()
			value.Named, value.Spell, at = f.kind, prose.Spell, f.end
			value.Take(f.kind.Length())
			if f.end-f.start > f.kind.Length() {
				blankOut(in, value, f)
			} else {
				value.End()
			}
		}
		prose.Take(len(batch) - at)
	}
	prose.End()
}

// blankOut ends a field that could start at several places. All of them go, and
// since no one can say which number it was, it is redacted in every style.
func blankOut(in *stream.Stream, value *stream.Value, f field) {
	value.Spell = func(dst, text []byte, m find.Match) ([]byte, error) {
		spelled, err := stream.Redact(dst, text, m)
		return fit(spelled, len(dst), text), err
	}
	rest := f.end - f.start - f.kind.Length()
	if value.End() > 0 {
		in.Edit(in.Offset(), in.Offset()+int64(rest), bytes.Repeat([]byte(" "), rest))
	}
	in.Skip(rest)
}

// fit makes the placeholder in dst[start:] as wide as what it replaces. One that
// is too wide keeps only its letters, or its digits and asterisks.
func fit(dst []byte, start int, found []byte) []byte {
	width, placeholder := len(found), dst[start:]
	if len(placeholder) > width {
		placeholder = placeholder[bytes.LastIndexAny(placeholder, ":_")+1:]
		placeholder = slices.DeleteFunc(placeholder, func(c byte) bool { return bytes.IndexByte([]byte("[].- "), c) >= 0 })
		dst = append(dst[:start], placeholder[:min(len(placeholder), width)]...)
	}
	return append(dst, bytes.Repeat([]byte(" "), start+width-len(dst))...)
}
