// Package sniff tells text from what cannot be read as text, by content alone.
// Bytes that pass for text but hide their numbers would be called clean, so it
// leans towards refusing. It reads nothing itself.
package sniff

import (
	"bytes"
	"math/bits"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident/charset"
)

// A Container is the outermost layer of a file.
type Container int

// The containers.
const (
	Text Container = iota
	Gzip
	Zip
)

// HeadSize is how much of a file [Kind] looks at.
const HeadSize = charset.HeadSize

const (
	asText   = "export it as text"
	unpack   = "unpack it first"
	leaveOut = "leave it out, or export it as text"
	anImage  = "an image"
	recorded = "sound or video"
)

// signatures serve to name a refusal. Only the formats that can look like text
// depend on them to be refused.
var signatures = []struct {
	offset              int
	magic, what, wayOut string
}{
	{0, "%!PS", "PostScript", asText},
	{0, `{\rtf`, "an RTF document", "save it as DOCX"},
	{0, "\xD0\xCF\x11\xE0", "an old or password-protected Office file", "save it as XLSX or DOCX, without a password"},
	{0, "\xFF\xFE\x00\x00", "UTF-32 text", "save it as UTF-8"},
	{0, "\x00\x00\xFE\xFF", "UTF-32 text", "save it as UTF-8"},
	{0, "\x89PNG", anImage, leaveOut},
	{0, "\xFF\xD8\xFF", anImage, leaveOut},
	{0, "GIF87a", anImage, leaveOut},
	{0, "GIF89a", anImage, leaveOut},
	{0, "II*\x00", anImage, leaveOut},
	{0, "MM\x00*", anImage, leaveOut},
	{8, "WEBPVP8", anImage, leaveOut},
	{128, "DICM\x02\x00", "a DICOM image", asText},
	{0, "OggS\x00", recorded, asText},
	{8, "WAVEfmt", recorded, asText},
	{257, "ustar\x00", "a tar archive", unpack},
	{257, "ustar  \x00", "a tar archive", unpack},
	{0, "7z\xBC\xAF", "a 7z archive", unpack},
	{0, "Rar!\x1A", "a RAR archive", unpack},
	{4, "1AY&SY", "bzip2 data", unpack},
	{0, "\xFD7zXZ", "xz data", unpack},
	{0, "\x28\xB5\x2F\xFD", "Zstandard data", unpack},
	{0, "SQLite format 3\x00", "a SQLite database", "export it as CSV"},
	{0, "PAR1\x15", "a Parquet file", "export it as CSV"},
	{0, "ARROW1\x00", "an Arrow file", "export it as CSV"},
	{0, "PGDMP\x01", "a PostgreSQL archive", "turn it into SQL with pg_restore -f"},
	{0, "\x00\x01\x00\x00Standard ", "an Access database", "export its tables as CSV"},
	{0, "$FL2@(#)", "an SPSS file", "export it as CSV"},
	{0, "<stata_dta>", "a Stata file", "export it as CSV"},
	{12, "\xC2\xEA\x81\x60", "a SAS data set", "export it as CSV"},
	{0, "!BDN", "an Outlook mailbox", "export its mails as EML"},
	{4, "ftypheic", anImage, leaveOut},
	{4, "ftypisom", recorded, asText},
	{4, "ftypmp42", recorded, asText},
}

// Kind returns the container of the file that begins with head, or an error
// that names what the file is instead.
func Kind(head []byte) (Container, error) {
	head = head[:min(len(head), HeadSize)]
	switch {
	case bytes.HasPrefix(head, []byte("\x1F\x8B")):
		return Gzip, nil
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		return Zip, nil
	case IsPDF(head), holdsPDF(head):
		return 0, refuse("a PDF", asText)
	}
	for _, s := range signatures {
		if len(head) > s.offset && bytes.HasPrefix(head[s.offset:], []byte(s.magic)) {
			return 0, refuse(s.what, s.wayOut)
		}
	}
	if charset.Detect(head) != charset.EightBit {
		return Text, nil // checked by Body, once decoded
	}
	if len(head) > 0 && head[0] == 0 || bytes.Count(head, []byte{0})*2 > len(head) || isBinary(head) {
		return 0, refuse("binary data", asText)
	}
	return Text, nil
}

// IsPDF reports whether the file that begins with head is a PDF, which [Kind] refuses.
func IsPDF(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(head, charset.BOM+" \t\r\n"), []byte("%PDF-"))
}

// holdsPDF looks for a PDF that comes after something else, which viewers allow.
func holdsPDF(head []byte) bool {
	return bytes.Contains(head, []byte("%PDF-")) && bytes.Contains(head, []byte(" 0 obj"))
}

func refuse(what, wayOut string) error {
	return api.Errorf(api.CodeUnreadable, "cannot read %s; %s", what, wayOut)
}

// Body checks any stretch of a file that began as text. It costs next to
// nothing where there is no NUL.
func Body(text []byte) error {
	const sample = 512
	for {
		i := bytes.IndexByte(text, 0)
		if i < 0 {
			return nil
		}
		end := min(i+sample, len(text))
		if near := text[max(0, i-sample):end]; isBinary(near) || isWide(near) {
			return api.Errorf(api.CodeUnreadable, "the text holds binary data, or mixes encodings; save all of it as UTF-8 text")
		}
		text = text[end:]
	}
}

// isBinary looks for many control characters of several kinds. Text may have
// many of one kind: NULs as padding, or a separator.
func isBinary(data []byte) bool {
	const inText = 1<<'\a' | 1<<'\b' | 1<<'\t' | 1<<'\n' | 1<<'\v' | 1<<'\f' | 1<<'\r' | 0x3F<<0x1A
	var kinds uint32
	count := 0
	for _, b := range data {
		if b < ' ' && inText&(uint32(1)<<b) == 0 {
			kinds |= 1 << b
			count++
		}
	}
	return bits.OnesCount32(kinds) >= 3 && count*100 > len(data)
}

// isWide looks for digits with NULs between them: UTF-16 or UTF-32, read as bytes.
func isWide(data []byte) bool {
	run := 0
	for i := 0; i+1 < len(data); i++ {
		switch b := data[i]; {
		case b == 0:
		case data[i+1] != 0:
			run = 0
		case '0' <= b && b <= '9':
			if run++; run == 6 {
				return true
			}
		}
	}
	return false
}
