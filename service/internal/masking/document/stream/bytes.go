package stream

import (
	"bytes"
	"iter"
)

// A ByteSet is a set of bytes that a format stops at.
type ByteSet [256]bool

// NewByteSet returns the set of the given bytes.
func NewByteSet(members string) *ByteSet {
	var set ByteSet
	for _, b := range []byte(members) {
		set[b] = true
	}
	return &set
}

// Span returns how many bytes of text come before the first that is in the set.
func (set *ByteSet) Span(text []byte) int {
	for i, b := range text {
		if set[b] {
			return i
		}
	}
	return len(text)
}

// FirstLine returns the first line of text with its end, which may be a lone CR.
func FirstLine(text []byte) []byte {
	const step = 4096 // so that a text with only CRs is not searched whole for each
	for from := 0; from < len(text); from += step {
		part := text[from:min(len(text), from+step)]
		n := bytes.IndexByte(part, '\n')
		if n >= 0 {
			part = part[:n]
		}
		if cr := bytes.IndexByte(part, '\r'); cr >= 0 && !bytes.HasPrefix(text[from+cr:], []byte("\r\n")) {
			n = cr
		}
		if n >= 0 {
			return text[:from+n+1]
		}
	}
	return text
}

// Lines yields each [FirstLine] of text in turn.
func Lines(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for line := FirstLine(text); len(line) > 0 && yield(line); line = FirstLine(text) {
			text = text[len(line):]
		}
	}
}
