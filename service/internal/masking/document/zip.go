package document

import (
	"archive/zip"
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/document/office"
	"example.com/sigilo.git/service/internal/masking/document/zipfile"
	"example.com/sigilo.git/service/internal/platform/memory"
)

// zip processes an Office file, or each member of any other zip archive.
func (f file) zip(ctx context.Context, dst io.Writer, src io.Reader) error {
	ctx, release := memory.Scope(ctx)
	defer release()
	a, err := zipfile.Read(ctx, src)
	if err == nil {
		err = f.used.spend(int64(len(a.File)), a.Unpacked)
	}
	if err != nil {
		return err
	}
	if office.Is(a) {
		return cmp.Or(office.Process(ctx, f.job, dst, a), f.checkColumns())
	}
	if err := f.job.Report("zip comment", f.job.Find([]byte(a.Comment), 0)); err != nil {
		return err
	}
	if dst == nil && hasSlack(a) {
		f.job.NotInspected("data outside the archive's members")
	}
	blocks := bufio.NewWriterSize(cmp.Or(dst, io.Discard), 256<<10)
	c := &zipCopy{file: f, out: zip.NewWriter(blocks), names: map[string]string{}, taken: map[string]int{}}
	if dst != nil {
		if c.deflater, err = zipfile.NewDeflater(ctx); err != nil {
			return err
		}
	}
	for _, member := range a.File {
		c.taken[strings.ToLower(path.Clean(memberName(member)))] = 1
	}
	for _, member := range a.File {
		if err := c.member(ctx, member); err != nil {
			return err
		}
	}
	return cmp.Or(c.out.Close(), blocks.Flush())
}

// hasSlack reports whether an archive is larger than its members account for, as when
// one was dropped from its list. A masked archive has only the members.
func hasSlack(a *zipfile.File) bool {
	const headers, end = 160, 128 // at most, besides names and extra fields
	size := uint64(end + len(a.Comment))
	for _, m := range a.File {
		size += m.CompressedSize64 + uint64(headers+2*len(m.Name)+2*len(m.Extra)+len(m.Comment))
	}
	return uint64(a.Size) > size
}

// A zipCopy is the masked archive, as it is written.
type zipCopy struct {
	file
	out      *zip.Writer
	deflater *zipfile.Deflater // nil unless masking
	names    map[string]string
	taken    map[string]int // paths in lower case, each with the last number that a namesake got
}

func memberName(member *zip.File) string {
	name := strings.ReplaceAll(member.Name, `\`, "/")
	if !utf8.ValidString(name) { // as Windows in Portuguese writes it
		name, _ = charmap.CodePage850.NewDecoder().String(name) // every byte has a meaning
	}
	return name
}

func (c *zipCopy) member(ctx context.Context, member *zip.File) error {
	own := memberName(member)
	shown := c.job.SafePath(own)
	name, err := c.maskPath(strings.TrimSuffix(own, "/"))
	if err = cmp.Or(err, c.job.Report(within(shown, "comment"), c.job.Find([]byte(member.Comment), 0))); err != nil {
		return err
	}
	if c.job.Reveal {
		shown = own
	}
	header := zip.FileHeader{
		Name: name, ModifiedTime: member.ModifiedTime, ModifiedDate: member.ModifiedDate, // CreateRaw ignores Modified
		CreatorVersion: member.CreatorVersion, ReaderVersion: 20, ExternalAttrs: member.ExternalAttrs, Flags: utf8Names,
	}
	if strings.HasSuffix(own, "/") {
		header.Name += "/"
		_, err := c.out.CreateRaw(&header)
		return err
	}
	refusal, err := c.content(ctx, member, shown, &header)
	if refusal != nil {
		c.job.LeftOut = append(c.job.LeftOut, c.job.SafePath(own)+": "+detail(refusal))
	}
	return err
}

// Bits of a member's flags.
const encrypted, utf8Names = 1 << 0, 1 << 11

// content processes a member and, unless that is refused, adds it under the header.
func (c *zipCopy) content(ctx context.Context, member *zip.File, shown string, header *zip.FileHeader) (refusal, err error) {
	switch {
	case member.Flags&encrypted != 0:
		return errors.New("it has a password; unpack it first"), nil
	case member.Mode()&fs.ModeType != 0:
		return errors.New("it is a link, or no regular file"), nil
	case member.Method != zip.Store && member.Method != zip.Deflate:
		return errors.New("it is compressed by a rare method; unpack it first"), nil
	case c.deflater == nil:
		return c.inner(ctx, shown, nil, zipfile.Open(member))
	}
	ctx, release := memory.Scope(ctx)
	defer release()
	packer := c.deflater.Start(ctx)
	if refusal, err = c.inner(ctx, shown, packer, zipfile.Open(member)); refusal != nil || err != nil {
		return refusal, err
	}
	if err := packer.Close(); err != nil {
		return nil, err
	}
	packed := packer.Packed(header)
	w, err := c.out.CreateRaw(header)
	if err == nil {
		_, err = io.Copy(w, packed)
	}
	return nil, err
}

// maskPath masks each name in a path, once. Names in one folder that mask alike are
// numbered, as in [CPF]~2.txt.
func (c *zipCopy) maskPath(own string) (masked string, err error) {
	start := 0
	for name := range strings.SplitSeq(own, "/") {
		upTo := own[:start+len(name)]
		start += len(name) + 1
		if c.names[upTo] == "" {
			now, found, err := c.job.MaskName(within(c.job.SafePath(upTo), "name"), []byte(name))
			if err != nil {
				return "", err
			}
			if found {
				now = c.free(masked, now)
			}
			c.names[upTo] = now
		}
		masked += c.names[upTo] + "/"
	}
	return strings.TrimSuffix(masked, "/"), nil
}

func (c *zipCopy) free(folder, name string) string {
	key, free, extension := strings.ToLower(folder+name), name, path.Ext(name)
	for c.taken[strings.ToLower(folder+free)] > 0 {
		c.taken[key]++
		free = fmt.Sprintf("%s~%d%s", strings.TrimSuffix(name, extension), c.taken[key], extension)
	}
	c.taken[strings.ToLower(folder+free)] = 1
	return free
}

// detail returns an error's message, without its code.
func detail(err error) string {
	if e, ok := errors.AsType[*api.Error](err); ok {
		return e.Detail
	}
	return err.Error()
}
