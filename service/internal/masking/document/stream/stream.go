// Package stream is what every text format is read through: a window that moves over
// the input, and passes every byte on to the output except where a finding was
// replaced. A format says only where its values are. Nothing here knows a syntax.
// A [Job] holds what is asked of a file and what was found, in PDF and DBF too.
//
// The window fills in whole blocks, so no result depends on how the input
// arrives.
package stream

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"math"
	"slices"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident/charset"
	"example.com/sigilo.git/service/internal/masking/decode"
	"example.com/sigilo.git/service/internal/masking/document/sniff"
	"example.com/sigilo.git/service/internal/masking/find"
)

const (
	// blockSize fits the processor's cache, and makes writes few.
	blockSize = 256 << 10
	smallFile = 4 << 10
	// maxWindow bounds what a format may hold back.
	maxWindow = 16 << 20
	// behind is how much of what was passed on stays in the window, so that
	// the checks on a new block see across its edge.
	behind = find.Reach

	noHold = math.MaxInt64
)

// MaxDepth is how deep JSON and XML may nest.
const MaxDepth = 1000

// A Stream is one pass over one text. Offsets count the bytes of the decoded
// text. After a failure it reads as if it had ended, and Close gives the error.
type Stream struct {
	// Part, if set, locates findings in place of their position.
	Part func() string
	// OwnBase64 is set by a format that decodes base64 itself, and notes any other.
	OwnBase64 bool

	ctx      context.Context
	job      *Job
	src      io.Reader
	dst      io.Writer // nil unless masking
	encoding charset.Encoding

	buf   []byte
	base  int64 // the offset of buf[0]
	pos   int   // the next byte to read, in buf
	atEOF bool
	err   error

	passed   int64 // everything before it is written, and its findings emitted
	hold     int64
	values   []*Value
	check    *crosscheck
	edits    []edit
	texts    []byte // of the edits
	shuffled bool   // they are not in order
	findings []api.Finding
	locator  locator

	out, encoded []byte
	edited       bool
	sawBase64    bool // anywhere in the window
	hasBase64    bool // by the format's word
}

type edit struct {
	start, end int64
	from, to   int // its text, in texts
}

// New returns a Stream that reads src and, if dst is not nil, writes it there.
func New(ctx context.Context, job *Job, dst io.Writer, src io.Reader) *Stream {
	in := bufio.NewReaderSize(src, charset.HeadSize)
	head, err := in.Peek(charset.HeadSize)
	s := &Stream{ctx: ctx, job: job, dst: dst, encoding: charset.Detect(head), hold: noHold}
	s.src = s.encoding.Decode(in)
	s.locator = locator{encoding: s.encoding, line: 1, column: 1}
	if err != io.EOF {
		s.Fail(err)
	}
	return s
}

// Job returns the job that the stream is part of.
func (s *Stream) Job() *Job { return s.job }

// Offset returns the offset of the next byte.
func (s *Stream) Offset() int64 { return s.base + int64(s.pos) }

// Peek returns all that the window has ahead: at least n bytes, unless the input
// ends sooner. It may move the window, which spoils earlier slices.
func (s *Stream) Peek(n int) []byte {
	if len(s.buf)-s.pos < n {
		s.fill(n)
	}
	return s.buf[s.pos:]
}

// AtEOF reports whether the window reaches the end of the input.
func (s *Stream) AtEOF() bool { return s.atEOF }

// Skip passes over n bytes that were peeked at.
func (s *Stream) Skip(n int) { s.pos += n }

// ReadUntil appends the stream up to the next byte that is in stops.
func (s *Stream) ReadUntil(dst []byte, stops *ByteSet) []byte {
	for n := stops.Span(s.Peek(1)); n > 0; n = stops.Span(s.Peek(1)) {
		dst = append(dst, s.buf[s.pos:s.pos+n]...)
		s.pos += n
	}
	return dst
}

// Hold keeps the input from offset on open to [Stream.Edit], until Release.
func (s *Stream) Hold(offset int64) { s.hold = offset }

// Release undoes [Stream.Hold].
func (s *Stream) Release() { s.hold = noHold }

// Edit replaces input that is held, or was read since the last Peek.
func (s *Stream) Edit(start, end int64, text []byte) {
	if s.dst != nil {
		s.shuffled = s.shuffled || len(s.edits) > 0 && start < s.edits[len(s.edits)-1].end
		s.edits = append(s.edits, edit{start, end, len(s.texts), len(s.texts) + len(text)})
		s.texts = append(s.texts, text...)
		s.edited = true
	}
}

// Flush passes on all that was read. No value may be open, and no crosscheck.
func (s *Stream) Flush() { s.pass(s.Offset()) }

// Edited reports whether the output differs from the input.
func (s *Stream) Edited() bool { return s.edited }

// Fail ends the stream with err, unless that is nil.
func (s *Stream) Fail(err error) {
	if err != nil && s.err == nil {
		s.err, s.atEOF = err, true
	}
}

// Err returns the stream's failure so far.
func (s *Stream) Err() error { return s.err }

// FailTooDeep ends the stream for nesting past [MaxDepth].
func (s *Stream) FailTooDeep() {
	s.Fail(api.Errorf(api.CodeTooLarge, "the input nests deeper than %d levels; read it with the format text", MaxDepth))
}

// Close passes on the rest of the window, and returns the stream's failure.
func (s *Stream) Close() error {
	for _, v := range s.values {
		v.End()
	}
	end := s.base + int64(len(s.buf))
	if s.check != nil && s.err == nil {
		s.crosscheckUpTo(end)
	}
	s.pass(end)
	return s.err
}

// fill moves the window until it has n bytes ahead.
func (s *Stream) fill(n int) {
	for len(s.buf)-s.pos < n && !s.atEOF {
		limit := min(s.Offset(), s.hold)
		for _, v := range s.values {
			limit = min(limit, v.drain())
		}
		if s.check != nil && s.err == nil {
			limit = s.crosscheckUpTo(limit - decode.Reach) // a value from limit on may claim a number that starts sooner
		}
		if limit > s.passed {
			// A character is encoded and counted in one piece.
			s.pass(s.passed + int64(charset.Whole(s.slice(s.passed, limit))))
		}
		drop := max(0, int(s.passed-s.base)-behind)
		s.buf = s.buf[:copy(s.buf, s.buf[drop:])]
		s.base, s.pos = s.base+int64(drop), s.pos-drop
		if len(s.buf) > maxWindow {
			s.Fail(api.Errorf(api.CodeTooLarge, "one cell is larger than %d MB; shorten it", maxWindow>>20))
		}
		s.Fail(s.ctx.Err())
		if s.err == nil {
			s.read()
		}
	}
	if s.err != nil {
		s.pos = len(s.buf)
	}
}

// read adds a block to the window, and checks that it is still text.
func (s *Stream) read() {
	old, size := len(s.buf), cmp.Or(s.job.BlockSize, blockSize)
	// Not io.ReadFull: it reports a short input as io.ErrUnexpectedEOF, which
	// is also how a source says that it was cut off.
	for len(s.buf) < old+size && !s.atEOF {
		if cap(s.buf) == len(s.buf) { // most files are small, and need no whole block
			s.buf = slices.Grow(s.buf, min(max(smallFile, 4*len(s.buf)), size+size/8))
		}
		n, err := s.src.Read(s.buf[len(s.buf):min(cap(s.buf), old+size)])
		s.buf = s.buf[:len(s.buf)+n]
		if s.atEOF = err == io.EOF; !s.atEOF {
			s.Fail(err)
		}
	}
	fresh := s.buf[max(0, old-sniff.Base64Run):]
	s.Fail(sniff.Body(fresh))
	s.sawBase64 = s.sawBase64 || sniff.HasBase64(fresh)
}

// NoteBase64 records that the text has base64 data, which is not inspected.
func (s *Stream) NoteBase64() { s.hasBase64 = true }

// Unread names the encoded data that was seen and not searched, if there was any.
// Call it after Close.
func (s *Stream) Unread() (what string) {
	if s.job.Searcher.Unread {
		what, s.job.Searcher.Unread = "encoded data", false
	}
	if s.hasBase64 || s.sawBase64 && !s.OwnBase64 {
		what = "base64 data"
	}
	return what
}

func (s *Stream) slice(start, end int64) []byte { return s.buf[start-s.base : end-s.base] }

// pass writes the input up to limit with its edits, and emits its findings.
func (s *Stream) pass(limit int64) {
	if s.err != nil {
		return
	}
	if s.job.Emit != nil && s.Part == nil {
		s.emit(limit)
	}
	if s.dst != nil {
		limit = s.write(limit)
	}
	s.passed = limit
}

func (s *Stream) write(limit int64) (written int64) {
	// Edits come in order, except where values overlap, as an attribute in the
	// middle of a paragraph does.
	if s.shuffled {
		slices.SortStableFunc(s.edits, func(a, b edit) int {
			return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
		})
		s.shuffled = false
	}
	out, at, applied := s.out[:0], s.passed, 0
	for _, e := range s.edits {
		if e.start >= limit && e.end > limit {
			break
		}
		out = append(append(out, s.slice(at, max(at, e.start))...), s.texts[e.from:e.to]...)
		at, applied = max(at, e.end), applied+1
	}
	limit = max(at, limit)
	out = append(out, s.slice(at, limit)...)
	s.out = out
	s.edits = slices.Delete(s.edits, 0, applied)
	used := len(s.texts)
	for _, e := range s.edits {
		used = min(used, e.from)
	}
	s.texts = slices.Delete(s.texts, 0, used)
	for i := range s.edits {
		s.edits[i].from, s.edits[i].to = s.edits[i].from-used, s.edits[i].to-used
	}
	if s.encoding != charset.EightBit {
		s.encoded = s.encoding.Append(s.encoded[:0], out)
		out = s.encoded
	}
	if len(out) > 0 {
		_, err := s.dst.Write(out)
		s.Fail(err)
	}
	return limit
}
