package charset

import (
	"bytes"
	"io"

	"golang.org/x/text/transform"
)

// NewReader returns the text of src as valid UTF-8, whatever its encoding,
// without a byte-order mark. It never waits for more than a line.
//
// Package x/text decodes only an encoding that it is told, or that has a mark.
func NewReader(src io.Reader) io.Reader { return transform.NewReader(src, &detector{}) }

// A detector picks a decoder by the first line, which is enough to tell UTF-16 and
// does not keep someone at a terminal waiting.
type detector struct {
	transform.NopResetter
	decoder transform.Transformer
}

func (d *detector) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	if d.decoder != nil {
		return d.decoder.Transform(dst, src, atEOF)
	}
	head := src
	if end := bytes.IndexByte(src[min(1, len(src)):], '\n'); end >= 0 { // UTF-16 shows only in two bytes
		head = src[:end+2]
	} else if !atEOF && len(src) < HeadSize {
		return 0, 0, transform.ErrShortSrc
	}
	encoding := Detect(head)
	d.decoder = eightBitDecoder{}
	if encoding != EightBit {
		d.decoder = transform.Chain(&utf16Decoder{encoding: encoding}, d.decoder)
	}
	text := bytes.TrimPrefix(src, encoding.Append(nil, []byte(BOM)))
	nDst, nSrc, err = d.decoder.Transform(dst, text, atEOF)
	return nDst, len(src) - len(text) + nSrc, err
}

// An eightBitDecoder turns [EightBit] text into valid UTF-8.
type eightBitDecoder struct{ transform.NopResetter }

func (eightBitDecoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	const growth = len("€") // of one byte, at most
	switch room := len(dst) / growth; {
	case len(src) > room:
		src, err = src[:Whole(src[:room])], transform.ErrShortDst
	case !atEOF && Whole(src) < len(src):
		src, err = src[:Whole(src)], transform.ErrShortSrc
	}
	return len(appendUTF8(dst[:0], src)), len(src), err
}
