package object

import (
	"bytes"
	"context"
	"maps"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/memory"
)

const (
	maxObjects = 500_000
	// valueSize is about what one parsed value holds in memory.
	valueSize = 100
)

// A File is all the objects of a PDF. Of an object that is defined twice, it has
// the later definition.
type File struct {
	Trailer  Dict
	Objects  []*Ref // in the order that they are first mentioned
	Comments []byte
	// Revised is set if changes were appended to the file, which leaves the earlier
	// state in it.
	Revised bool
	// Stray is set if something stands outside every object.
	Stray bool

	ctx      context.Context
	byNumber map[int]*Ref
	unpacked map[*Stream][]byte
	size     int // of those
}

// A definition gives an object its value.
type definition struct {
	ref   *Ref
	value Value
}

// Read parses a whole PDF. It refuses one that is damaged or encrypted.
func Read(ctx context.Context, data []byte) (*File, error) {
	const tail = 1024 // where viewers look for the end
	if !bytes.Contains(data[max(0, len(data)-tail):], []byte("%%EOF")) {
		return nil, Damaged()
	}
	f := &File{Trailer: Dict{}, ctx: ctx, byNumber: map[int]*Ref{}, unpacked: map[*Stream][]byte{}}
	p := &Parser{data: api.TrimBOM(data), ref: f.ref}
	definitions := f.readBody(p)
	switch {
	case p.Err != nil:
		return nil, p.Err
	case f.Trailer["Encrypt"] != nil:
		return nil, api.Errorf(api.CodeUnreadable, "cannot read an encrypted PDF; save a copy without its password, as qpdf --decrypt does")
	}
	if err := memory.Reserve(ctx, int64(p.values+len(f.Objects))*valueSize); err != nil {
		return nil, err
	}
	for _, d := range definitions {
		f.define(d)
	}
	// Object streams come second, since their filters may be objects too.
	for _, d := range definitions {
		d.ref.Value = d.value // again, over what an earlier object stream defined
		if stream, ok := d.value.(*Stream); ok && stream.Name("Type") == "ObjStm" {
			if err := f.readObjectStream(p, stream); err != nil {
				return nil, err
			}
		}
	}
	f.Comments = p.Comments
	return f, nil
}

func (f *File) ref(number int) Value {
	if f.byNumber[number] == nil {
		f.byNumber[number] = &Ref{}
		f.Objects = append(f.Objects, f.byNumber[number])
	}
	return f.byNumber[number]
}

func (f *File) define(d definition) {
	f.Revised = f.Revised || d.ref.Value != nil
	d.ref.Value = d.value
}

// readBody needs no cross-reference table, since it reads every object in turn.
func (f *File) readBody(p *Parser) (definitions []definition) {
	ends, expectedEnds := 0, 1
	for p.More() {
		p.fail(f.ctx.Err())
		if max(len(definitions), len(f.Objects)) > maxObjects {
			p.fail(TooLarge(maxObjects, "objects"))
		}
		next := p.Next()
		number, isNumber := next.(float64)
		switch keyword, _ := next.(Keyword); {
		case isNumber && p.takeAfterGeneration("obj"):
			d := definition{f.ref(int(number)).(*Ref), readObject(p)}
			definitions = append(definitions, d)
			if stream, ok := d.value.(*Stream); ok && stream.Name("Type") == "XRef" {
				maps.Copy(f.Trailer, stream.Dict)
			} else if As[Dict](d.value)["Linearized"] != nil {
				expectedEnds = 2 // the first page has its own
			}
		case keyword == "xref":
			p.while(func(b byte) bool { return isSpace(b) || b == 'n' || b == 'f' || '0' <= b && b <= '9' })
		case keyword == "trailer":
			maps.Copy(f.Trailer, As[Dict](p.Next()))
		case keyword == "startxref":
			ends++
			p.Next()
		case keyword != "endobj":
			f.Stray = true
		}
	}
	if f.Trailer["XRefStm"] != nil { // Word writes one table for old viewers, and one for new
		expectedEnds++
	}
	f.Revised = ends > expectedEnds
	return definitions
}

func readObject(p *Parser) Value {
	value := direct(p.Next())
	dict, ok := value.(Dict)
	if !ok || !p.More() || !p.take("stream") {
		return value
	}
	p.while(func(b byte) bool { return b == ' ' })
	_ = p.take("\r\n") || p.take("\n") || p.take("\r")
	start := p.pos
	if length, ok := dict["Length"].(float64); ok && length >= 0 && length <= float64(len(p.data)-start) {
		p.pos += int(length)
		p.while(isSpace)
		if p.take("endstream") {
			return &Stream{dict, p.data[start : start+int(length)]}
		}
	}
	p.pos = start // the length is wrong, or is an object that may come later
	data := bytes.TrimSuffix(p.until("endstream"), []byte("\n"))
	return &Stream{dict, data}
}

// direct drops an object that only refers to another, so that one step resolves any value.
func direct(v Value) Value {
	if _, ok := v.(*Ref); ok {
		return nil
	}
	return v
}

// readObjectStream defines the objects that are packed in a stream. They count
// towards the limits of the file's parser.
func (f *File) readObjectStream(file *Parser, stream *Stream) error {
	data, err := f.Unpack(stream)
	if err != nil {
		return err
	}
	first := As[float64](stream.Dict["First"])
	if first < 0 || first > float64(len(data)) {
		return Damaged()
	}
	index := NewParser(data[:int(first)])
	p := &Parser{data: data[int(first):], ref: f.ref, values: file.values, Comments: file.Comments}
	for index.More() && p.Err == nil {
		number, offset, end := As[float64](index.Next()), As[float64](index.Next()), p.pos
		p.More()
		if offset < float64(end) || offset > float64(p.pos) { // each must follow the last
			return Damaged()
		}
		f.define(definition{f.ref(int(number)).(*Ref), direct(p.Next())})
		if p.values++; len(f.Objects) > maxObjects || p.values > maxValues {
			return TooLarge(maxObjects, "objects")
		}
	}
	f.Stray = f.Stray || p.More()
	p.fail(index.Err)
	p.fail(memory.Reserve(f.ctx, int64(p.values-file.values)*valueSize))
	file.values, file.Comments = p.values, p.Comments
	return p.Err
}
