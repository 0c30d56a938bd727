package document

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"mime/quotedprintable"
	"net/url"
	"slices"
	"strings"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/document/sniff"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/find"
	"example.com/sigilo.git/service/internal/masking/lazy"
	"example.com/sigilo.git/service/internal/platform/memory"
)

const (
	maxMailLine   = 64 << 10 // a longer one is read in pieces
	maxAttachment = 64 << 20 // as it is encoded
)

var (
	startsMail    = lazy.Regexp(`^(?:From .*\r?\n)?[\w-]+:.*\r?\n(?:(?:[\w-]+:|[ \t]).*\r?\n)+`)
	hasParts      = lazy.Regexp(`(?im)^(?:Content-Type:\s*multipart/|Content-Transfer-Encoding:\s*base64)`)
	mailBoundary  = lazy.Regexp(`(?i)\bboundary\s*=\s*(?:"([^"\r\n]+)"|([^\s;]+))`)
	mailEncoding  = lazy.Regexp(`(?im)^Content-Transfer-Encoding:\s*([\w-]+)`)
	namesFile     = lazy.Regexp(`(?i)[\s;](?:file)?name[*\d]*\s*=|Content-Disposition:\s*attachment`)
	inEncodedName = lazy.Regexp(`(?i)name\*(?:\d+\*)?=[^;\r\n]*$`)
	holdsParts    = lazy.Regexp(`(?im)^Content-Type:\s*(?:multipart|message)/`)
)

// isMail reports whether a text is a mail or a mailbox with attachments.
func isMail(head []byte) bool {
	return bytes.Contains(head[:min(len(head), 256)], []byte(":")) && startsMail().Match(head[:min(len(head), 4096)]) &&
		(hasParts().Match(head) || bytes.HasPrefix(head, []byte("From ")))
}

// A mailReader searches a mail as text, but for its attachments and its parts in
// base64, which are processed as files. Every other byte stays where it is.
type mailReader struct {
	file
	in         *stream.Stream
	prose      *stream.Value
	recent     []byte          // text that is still to be checked for stray base64
	boundaries map[string]bool // each with its leading dashes
	parts      int
}

func (f file) readMail(ctx context.Context, in *stream.Stream) {
	r := &mailReader{file: f, in: in, prose: in.NewValue(), boundaries: map[string]bool{}}
	in.OwnBase64, r.prose.Spell = true, r.spell
	var header []byte
	inHeader := true
	for line := r.peekLine(); len(line) > 0; line = r.peekLine() {
		isBlank := len(bytes.TrimSpace(line)) == 0
		switch {
		case r.startsPart(line):
			inHeader, header = true, header[:0]
		case inHeader && len(header) < maxMailLine:
			header = append(header, line...)
		}
		if r.recent = append(r.recent, line...); len(r.recent) > maxMailLine {
			r.checkRecent()
		}
		r.prose.Take(len(line))
		if inHeader && isBlank {
			inHeader, header = r.endHeader(ctx, header), header[:0]
		}
	}
	r.prose.End()
	r.checkRecent()
}

// spell percent-encodes a placeholder in a file's name that is encoded so. A bracket
// there would cost the attachment its name.
func (r *mailReader) spell(dst, text []byte, m find.Match) ([]byte, error) {
	const longestName = 1024
	before := text[max(0, m.Start-longestName):m.Start]
	if !bytes.Contains(before, []byte("*=")) || !inEncodedName().Match(before) {
		return r.job.Placeholder(dst, text, m)
	}
	placeholder, err := r.job.Placeholder(nil, text, m)
	return append(dst, strings.ReplaceAll(url.QueryEscape(string(placeholder)), "+", "%20")...), err
}

func (r *mailReader) peekLine() []byte {
	rest := r.in.Peek(maxMailLine)
	return stream.FirstLine(rest[:min(len(rest), maxMailLine)])
}

// startsPart reports whether a line is a boundary, or starts the next mail of a mailbox.
func (r *mailReader) startsPart(line []byte) bool {
	if bytes.HasPrefix(line, []byte("From ")) {
		return startsMail().Match(r.in.Peek(0)[:min(len(r.in.Peek(0)), 1024)])
	}
	line = bytes.TrimRight(line, " \t\r\n")
	return bytes.HasPrefix(line, []byte("--")) && (r.boundaries[string(line)] || r.boundaries[string(bytes.TrimSuffix(line, []byte("--")))])
}

func (r *mailReader) checkRecent() {
	if sniff.HasBase64(r.recent) {
		r.in.NoteBase64()
	}
	r.recent = append(r.recent[:0], r.recent[max(0, len(r.recent)-sniff.Base64Run):]...)
}

// endHeader reads the body below a header, if that is a file. It reports whether
// another header comes next, as in a forwarded mail.
func (r *mailReader) endHeader(ctx context.Context, header []byte) bool {
	if m := mailBoundary().FindSubmatch(header); m != nil {
		if len(r.boundaries) == 1000 { // those of a mailbox's earlier mails
			clear(r.boundaries)
		}
		r.boundaries["--"+string(m[1])+string(m[2])] = true
	}
	encoding := ""
	if m := mailEncoding().FindSubmatch(header); m != nil {
		encoding = string(bytes.ToLower(m[1]))
	}
	if container := holdsParts().Find(header); container != nil && encoding != "base64" {
		return bytes.HasSuffix(bytes.ToLower(container), []byte("message/"))
	}
	if encoding == "base64" || namesFile().Match(header) {
		r.prose.End()
		r.in.Flush()
		r.in.Fail(r.readPart(ctx, encoding, header[len(bytes.TrimRight(header[:len(header)-1], "\r")):]))
	}
	return false
}

// readPart reads a body up to the next boundary, and writes it again if masking
// changes it. One that is refused is searched as text, and named.
func (r *mailReader) readPart(ctx context.Context, encoding string, lineEnd []byte) error {
	ctx, release := memory.Scope(ctx)
	defer release()
	in, raw := r.in, heldBuffer{ctx: ctx}
	for line := r.peekLine(); len(line) > 0 && !r.startsPart(line); line = r.peekLine() {
		if _, err := raw.Write(line); err != nil {
			return err
		} else if len(raw.data) > maxAttachment {
			return api.Errorf(api.CodeTooLarge, "an attachment is over %d MB; save it as a file of its own", maxAttachment>>20)
		}
		in.Edit(in.Offset(), in.Offset()+int64(len(line)), nil)
		in.Skip(len(line))
	}
	r.parts++
	name, body := fmt.Sprint("attachment ", r.parts), raw.data
	if encoding == "base64" {
		body = bytes.TrimRight(body, " \r\n")
	} else { // the last line end belongs to the boundary
		body = bytes.TrimSuffix(body, lineEnd)
	}
	written, err := r.maskPart(ctx, name, encoding, body, lineEnd)
	in.Edit(in.Offset(), in.Offset(), slices.Concat(written, raw.data[len(body):]))
	return err
}

// maskPart returns what to write in place of an encoded body.
func (r *mailReader) maskPart(ctx context.Context, name, encoding string, body, lineEnd []byte) ([]byte, error) {
	if err := memory.Reserve(ctx, 4*int64(len(body))); err != nil { // decoded, encoded again, and on its way out
		return nil, err
	}
	content, refusal := decodePart(encoding, body)
	masked := &heldBuffer{ctx: ctx}
	var dst io.Writer
	if r.job.Placeholder != nil {
		dst = masked
	}
	if refusal == nil {
		var err error
		if refusal, err = r.inner(ctx, name, dst, bytes.NewReader(content)); err != nil {
			return nil, err
		}
	}
	switch {
	case refusal != nil && r.job.Plan.Any(): // a copy would have what the rules were to remove
		r.job.LeftOut = append(r.job.LeftOut, name+": "+detail(refusal))
		return nil, nil
	case refusal != nil:
		what, _, _ := bytes.Cut([]byte(detail(refusal)), []byte(";"))
		r.job.NotInspected(fmt.Sprintf("%s (%s)", name, what))
		unread := r.job.Searcher.Unread
		findings := r.job.Find(body, 0)
		r.job.Searcher.Unread = unread // it is named already
		if err := r.job.Report(name, findings); err != nil || dst == nil {
			return nil, err
		}
		return stream.Replace(body, findings, r.job.Placeholder)
	case dst == nil, bytes.Equal(masked.data, content):
		return body, nil
	}
	return encodePart(encoding, masked.data, lineEnd), nil
}

func decodePart(encoding string, body []byte) (content []byte, err error) {
	switch encoding {
	case "base64":
		content, err = base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(bytes.Join(bytes.Fields(body), nil), "="))
	case "quoted-printable":
		content, err = io.ReadAll(quotedprintable.NewReader(bytes.NewReader(body)))
	default:
		return body, nil
	}
	if err != nil {
		return nil, fmt.Errorf("its %s is damaged", encoding)
	}
	return content, nil
}

func encodePart(encoding string, content, lineEnd []byte) []byte {
	const lineLength = 76
	switch encoding {
	case "base64":
		return bytes.Join(slices.Collect(slices.Chunk(base64.StdEncoding.AppendEncode(nil, content), lineLength)), lineEnd)
	case "quoted-printable":
		var encoded bytes.Buffer
		w := quotedprintable.NewWriter(&encoded)
		w.Binary = bytes.IndexByte(content, 0) >= 0 || bytes.HasPrefix(content, []byte("%PDF"))
		_, _ = w.Write(content) // a Buffer takes anything
		_ = w.Close()
		return bytes.ReplaceAll(encoded.Bytes(), []byte("\r\n"), lineEnd)
	}
	return content
}

// A heldBuffer is a buffer that the request's memory answers for.
type heldBuffer struct {
	ctx      context.Context
	data     []byte
	reserved int
}

func (b *heldBuffer) Write(p []byte) (int, error) {
	if size := len(b.data) + len(p); size > b.reserved {
		if err := memory.Reserve(b.ctx, int64(2*size-b.reserved)); err != nil {
			return 0, err
		}
		b.reserved = 2 * size
	}
	b.data = append(b.data, p...)
	return len(p), nil
}
