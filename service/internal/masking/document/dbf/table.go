// Package dbf reads and masks the tables of dBASE III and IV, Clipper and FoxPro, in
// which SINAN, SIM and other health systems export. A masked table has the same
// records and fields, at the same widths. Memo files are not read.
package dbf

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strconv"
	"time"

	"golang.org/x/text/encoding/charmap"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident/charset"
)

// The file's header, and each field's after it, have this size.
const block = 32

// Is reports whether the file that begins with head is a DBF.
func Is(head []byte) bool {
	const versions, types = "\x03\x30\x31\x32\x43\x63\x83\x8B\xCB\xF5\xFB", "CNFDLMIBYTGPVQW"
	return len(head) > 2*block && bytes.IndexByte([]byte(versions), head[0]) >= 0 && head[2] <= 12 && head[3] <= 31 &&
		head[block] > ' ' && head[12] == 0 && bytes.IndexByte([]byte(types), head[block+11]) >= 0
}

// A Table is a DBF that is being read.
type Table struct {
	Fields []Field

	in       *bufio.Reader
	header   []byte
	codePage *charmap.Charmap // nil for Windows-1252 or UTF-8
	count    int              // of the records, by the header
	read     int
	record   []byte
}

// A Field is a column.
type Field struct {
	Name       string
	kind       byte // C for text, N for a number, D for a date, and so on
	start, end int  // in a record
}

var codePages = map[byte]*charmap.Charmap{
	0x01: charmap.CodePage437, 0x02: charmap.CodePage850, 0x24: charmap.CodePage860, 0x25: charmap.CodePage850,
}

func damaged() error {
	return api.Errorf(api.CodeUnreadable, "the DBF file is damaged or cut short; fetch or export it again")
}

// Open reads a table's header.
func Open(src io.Reader) (*Table, error) {
	t := &Table{in: bufio.NewReaderSize(src, 128<<10)}
	start, err := t.peek(block)
	if err != nil {
		return nil, err
	}
	if len(start) < block || binary.LittleEndian.Uint16(start[8:]) <= 2*block {
		return nil, damaged()
	}
	t.count, t.codePage = int(binary.LittleEndian.Uint32(start[4:])), codePages[start[29]]
	t.header, t.record = make([]byte, binary.LittleEndian.Uint16(start[8:])), make([]byte, binary.LittleEndian.Uint16(start[10:]))
	if header, err := t.peek(len(t.header)); err != nil {
		return nil, err
	} else if copy(t.header, header) < len(t.header) {
		return nil, damaged()
	}
	_, _ = t.in.Discard(len(t.header)) // which was peeked at
	if !t.readFields(false) && !t.readFields(true) {
		return nil, damaged()
	}
	// A DBC has a DBF's header, a checksum, and the two bytes that start its compression.
	if next, _ := t.in.Peek(6); len(next) == 6 && next[4] <= 1 && 4 <= next[5] && next[5] <= 6 && !startsRecord(next[0]) {
		return nil, api.Errorf(api.CodeUnreadable, "cannot read a DATASUS DBC file; expand it to DBF with TabWin or dbc2dbf")
	}
	return t, nil
}

// peek returns fewer than n bytes only at the end of the file.
func (t *Table) peek(n int) ([]byte, error) {
	data, err := t.in.Peek(n)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return data, err
}

// readFields reports whether the fields fill a record. Clipper gives wide texts a
// second byte of width.
func (t *Table) readFields(wideTexts bool) bool {
	t.Fields = nil
	at := 1 // past the mark of a deleted record
	for d := t.header[block:]; len(d) >= block && d[0] != '\r'; d = d[block:] {
		name, _, _ := bytes.Cut(d[:11], []byte{0})
		width := int(d[16])
		if wideTexts && d[11] == 'C' {
			width += int(d[17]) << 8
		}
		t.Fields = append(t.Fields, Field{charset.String(t.recode(bytes.TrimSpace(name))), d[11], at, at + width})
		at += width
	}
	return at == len(t.record) && at > 1
}

func startsRecord(mark byte) bool { return mark == ' ' || mark == '*' }

// Next moves to the next record, deleted or not, and ends with io.EOF. Like many
// readers it goes on past the number that the header gives.
func (t *Table) Next() error {
	record, err := t.peek(len(t.record))
	switch isWhole := len(record) == len(t.record); {
	case err != nil:
		return err
	case t.read >= t.count && (!isWhole || !startsRecord(record[0])):
		return io.EOF
	case !isWhole, !startsRecord(record[0]) && record[0] != 0:
		return damaged()
	}
	t.read++
	_, err = t.in.Discard(copy(t.record, record))
	return err
}

// Deleted reports whether the record is marked as deleted.
func (t *Table) Deleted() bool { return t.record[0] == '*' }

// Text returns the value of one of the record's fields, in Windows-1252 or UTF-8 and
// without its padding. A field that is not read is empty.
func (t *Table) Text(f Field) []byte {
	raw := t.record[f.start:f.end]
	switch {
	case f.isText():
		return bytes.TrimSpace(bytes.TrimRight(t.recode(raw), " \x00"))
	case len(bytes.Trim(raw, " \x00")) == 0:
	case f.kind == 'I' && len(raw) == 4:
		return strconv.AppendInt(nil, int64(int32(binary.LittleEndian.Uint32(raw))), 10)
	case f.kind == 'B' && len(raw) == 8:
		return strconv.AppendFloat(nil, math.Float64frombits(binary.LittleEndian.Uint64(raw)), 'f', -1, 64)
	case f.kind == 'Y' && len(raw) == 8:
		return strconv.AppendFloat(nil, float64(int64(binary.LittleEndian.Uint64(raw)))/1e4, 'f', -1, 64)
	case f.kind == 'T' && len(raw) == 8:
		const julianDayOf1970 = 2440588
		return time.Date(1970, 1, 1+int(binary.LittleEndian.Uint32(raw))-julianDayOf1970, 0, 0, 0, 0, time.UTC).AppendFormat(nil, time.DateOnly)
	}
	return nil
}

// isText reports whether a field is stored as characters.
func (f Field) isText() bool { return bytes.IndexByte([]byte("CNFDL"), f.kind) >= 0 }

// isRead is false for a pointer into a memo file, and for rare types.
func (f Field) isRead() bool {
	return f.isText() || bytes.IndexByte([]byte("IBYT"), f.kind) >= 0 && f.end-f.start <= 8
}

// recode turns a DOS code page into Windows-1252, byte for byte.
func (t *Table) recode(text []byte) []byte {
	if t.codePage == nil {
		return text
	}
	recoded := make([]byte, len(text))
	for i, b := range text {
		var ok bool
		if recoded[i], ok = charmap.Windows1252.EncodeRune(t.codePage.DecodeByte(b)); !ok {
			recoded[i] = '?'
		}
	}
	return recoded
}
