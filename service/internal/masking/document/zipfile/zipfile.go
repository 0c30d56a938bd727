// Package zipfile holds a zip file in memory, within limits, and compresses members for
// a new one. It unpacks nothing to disk, and does not look into a member.
package zipfile

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/flate"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/memory"
)

// A zip file is read from its end, so it is held whole.
const (
	maxPacked = 128 << 20
	// MaxUnpacked limits the sizes that its members declare, which archive/zip holds them to.
	MaxUnpacked = 512 << 20
	// MaxMembers limits their number.
	MaxMembers = 20_000
)

// Damaged returns the error for a file that does not parse.
func Damaged() error {
	return api.Errorf(api.CodeUnreadable, "the zip or Office file is damaged or cut short; fetch or save it again")
}

// TooLarge returns the error for a file that is over a limit, in some respect.
func TooLarge(what string, limit int) error {
	return api.Errorf(api.CodeTooLarge, "the zip or Office file is over %d MB %s; split it, or export it as CSV or text", limit>>20, what)
}

// A File is a zip file.
type File struct {
	*zip.Reader
	Size, Unpacked int64
}

// Read takes in a zip file.
func Read(ctx context.Context, src io.Reader) (*File, error) {
	data := &blocks{ctx: ctx}
	if _, err := io.Copy(data, io.LimitReader(src, maxPacked+1)); err != nil {
		return nil, err
	}
	if data.size > maxPacked {
		return nil, TooLarge("as it is", maxPacked)
	}
	// The list of members is parsed whole before its length can be checked.
	const entryMark, entrySize = "PK\x01\x02", 512
	entries := 0
	for _, block := range data.list {
		entries += bytes.Count(block, []byte(entryMark))
	}
	if err := memory.Reserve(ctx, int64(entries)*entrySize); err != nil {
		return nil, err
	}
	reader, err := zip.NewReader(data, data.size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, Damaged()
	}
	f := &File{Reader: reader, Size: data.size}
	for _, member := range f.File {
		f.Unpacked += int64(min(member.UncompressedSize64, MaxUnpacked+1))
	}
	switch {
	case f.Unpacked > MaxUnpacked:
		return nil, TooLarge("once unpacked", MaxUnpacked)
	case len(f.File) > MaxMembers:
		return nil, api.Errorf(api.CodeTooLarge, "the zip or Office file has over %d parts; split it", MaxMembers)
	}
	return f, nil
}

// Open returns a member's content. The archive is in memory, so any failure to
// read it is damage.
func Open(f *zip.File) io.Reader {
	if f == nil {
		return memberReader{}
	}
	content, _ := f.Open() // needs no closing; a failure shows in Read
	return memberReader{content}
}

type memberReader struct{ content io.Reader }

func (r memberReader) Read(p []byte) (int, error) {
	if r.content == nil {
		return 0, Damaged()
	}
	n, err := r.content.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = Damaged()
	}
	return n, err
}

// A Deflater compresses one member after another.
type Deflater struct{ flate *flate.Writer }

// NewDeflater returns a Deflater, within the request's memory.
func NewDeflater(ctx context.Context) (*Deflater, error) {
	const size = 1 << 20
	w, _ := flate.NewWriter(nil, flate.DefaultCompression) // fails only on a bad level
	return &Deflater{w}, memory.Reserve(ctx, size)
}

// A Packer compresses a member in memory, until all of it is known to be readable.
type Packer struct {
	*Deflater
	packed   blocks
	size     uint64
	checksum uint32
}

// Start starts on a member. The one before it must be closed or given up.
func (d *Deflater) Start(ctx context.Context) *Packer {
	p := &Packer{Deflater: d, packed: blocks{ctx: ctx}}
	d.flate.Reset(&p.packed)
	return p
}

func (p *Packer) Write(text []byte) (int, error) {
	p.size, p.checksum = p.size+uint64(len(text)), crc32.Update(p.checksum, crc32.IEEETable, text)
	return p.flate.Write(text)
}

// Close ends the member.
func (p *Packer) Close() error { return p.flate.Close() }

// Packed completes the header of a closed member, and returns its compressed bytes.
func (p *Packer) Packed(header *zip.FileHeader) io.Reader {
	header.Method, header.CRC32 = zip.Deflate, p.checksum
	header.CompressedSize64, header.UncompressedSize64 = uint64(p.packed.size), p.size
	return io.NewSectionReader(&p.packed, 0, p.packed.size)
}
