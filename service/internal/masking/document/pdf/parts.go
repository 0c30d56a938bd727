package pdf

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/document/field"
	"example.com/sigilo.git/service/internal/masking/document/markup"
	"example.com/sigilo.git/service/internal/masking/document/pdf/object"
	"example.com/sigilo.git/service/internal/masking/document/sniff"
	"example.com/sigilo.git/service/internal/masking/document/stream"
)

// parts is what a file holds besides what its pages show. None of it reaches the
// masked file. Every object is visited, so a kind that is not known here is still
// searched or named.
type parts struct {
	texts  []partText
	unread []string

	document *document
	queue    []visit
	seen     map[*object.Ref]bool
}

// A source is where a value was met.
type source struct {
	part  string
	page  int
	key   object.Name
	named ident.Kinds
	// technical is set within a font or a colour space, which hold nothing of the user's.
	technical bool
}

type visit struct {
	source
	value object.Value
}

type partText struct {
	source
	text  []byte
	isXML bool
}

const (
	inMetadata = "metadata"
	elsewhere  = "other objects"
	unshown    = "content that no page shows"
)

func (d *document) listParts(ctx context.Context) (*parts, error) {
	p := &parts{document: d, seen: map[*object.Ref]bool{}}
	if d.file.Revised {
		p.addUnread("an earlier revision")
	}
	if d.file.Stray {
		p.addUnread("data outside the document")
	}
	for _, page := range d.pages {
		p.seen[page.ref] = true // so that a link does not lead into it
		if page.artwork.sizelessText {
			p.addUnread(unshown)
		}
	}
	if root, ok := d.file.Trailer["Root"].(*object.Ref); ok {
		p.seen[root] = true
	}
	for _, start := range d.startingPoints() {
		for p.queue = append(p.queue, start); len(p.queue) > 0; p.queue = p.queue[1:] {
			if err := cmp.Or(ctx.Err(), p.visit(p.queue[0].source, p.queue[0].value)); err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

// startingPoints leads to every object. Each is labelled by the first that does.
func (d *document) startingPoints() (starts []visit) {
	take := func(dict object.Dict, key object.Name, at source) {
		starts = append(starts, visit{at, dict[key]})
		delete(dict, key)
	}
	trailer, root := maps.Clone(d.file.Trailer), maps.Clone(d.file.Trailer.Sub("Root"))
	rest := object.Array{trailer, root, object.String(d.file.Comments)}
	for _, page := range d.pages {
		dict := maps.Clone(page.dict)
		take(dict, "Annots", source{part: fmt.Sprintf("page %d, annotations", page.number), page: page.number})
		starts = append(starts, visit{source{part: fmt.Sprintf("page %d, tags", page.number), page: page.number}, object.String(page.artwork.notes)})
		rest = append(rest, dict)
	}
	take(trailer, "Info", source{part: inMetadata})
	take(root, "Outlines", source{part: "bookmarks"})
	take(root, "AcroForm", source{part: "form"})
	take(root, "StructTreeRoot", source{part: "tags"})
	starts = append(starts, visit{source{part: elsewhere}, rest})
	for _, ref := range d.file.Objects {
		starts = append(starts, visit{source{part: elsewhere}, ref})
	}
	return starts
}

func (p *parts) visit(at source, value object.Value) error {
	const longNumber = 1e8
	switch v := value.(type) {
	case *object.Ref:
		if !p.seen[v] {
			p.seen[v] = true
			p.queue = append(p.queue, visit{at, v.Value})
		}
	case object.Array:
		for _, item := range v {
			if err := p.visit(at, item); err != nil {
				return err
			}
		}
	case object.Dict:
		return p.visitDict(at, v)
	case *object.Stream:
		if err := p.visitStream(at, v); err != nil {
			return err
		}
		return p.visitDict(at, v.Dict)
	case object.String:
		p.addText(at, v.Text(), false)
	case object.Name:
		p.addWord(at, string(v))
	case object.Keyword:
		p.addWord(at, string(v))
	case float64:
		if v >= longNumber && v == float64(int64(v)) {
			p.addWord(at, strconv.FormatInt(int64(v), 10))
		}
	}
	return nil
}

func (p *parts) visitDict(at source, dict object.Dict) error {
	if dict["ByteRange"] != nil {
		p.addUnread("a digital signature")
	}
	for _, key := range slices.Sorted(maps.Keys(dict)) {
		p.addWord(at, string(key))
		next := at
		next.key, next.named = key, 0
		switch {
		case key == "CreationDate", key == "ModDate", key == "M", key == "CheckSum", key == "DocChecksum":
			next.technical = true
		case at.part == inMetadata:
			next.named = p.document.job.Names.Role([]byte(key)).Kinds
			if key == "Author" {
				next.named = ident.Name
			}
		case key == "V", key == "DV":
			next.named = p.document.fieldKinds(dict)
		case key == "Metadata":
			next.part, next.page = inMetadata, 0
		case isTechnical(key):
			next.technical = true
		}
		if err := p.visit(next, dict[key]); err != nil {
			return err
		}
	}
	return nil
}

func isTechnical(key object.Name) bool {
	switch key {
	case "FontDescriptor", "DescendantFonts", "ToUnicode", "Encoding", "CharProcs", "DA",
		"ColorSpace", "CS", "OutputIntents", "Shading", "JBIG2Globals":
		return true
	}
	return false
}

func (p *parts) visitStream(at source, s *object.Stream) error {
	kind, subtype := s.Name("Type"), s.Name("Subtype")
	isHints := at.key == "" && s.Dict["S"] != nil // of a linearised file
	switch {
	case at.technical, p.document.drawn[s], kind == "XRef", kind == "ObjStm", isHints, s.Dict["FunctionType"] != nil:
	case subtype == "Image" && (at.key == "SMask" || at.key == "Mask"): // goes with its picture
	case kind == "EmbeddedFile", at.key == "F", at.key == "UF":
		p.addUnread("an attachment")
	case kind == "Metadata", at.key == "Metadata", at.key == "XFA", at.key == "JS", at.key == "V", at.key == "RV", at.key == "RC":
		data, err := p.document.file.Unpack(s)
		if err != nil {
			return err
		}
		text := object.String(data).Text()
		p.addText(at, text, bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")))
	case p.couldHoldValue(s):
		p.addUnread(unshown)
	}
	return nil
}

// couldHoldValue lets pass the tick of a box that is not ticked, and its like.
func (p *parts) couldHoldValue(s *object.Stream) bool {
	const shortText = 4
	if s.Name("Subtype") == "Image" {
		return true
	}
	if s.Dict["BBox"] == nil {
		data, err := p.document.file.Unpack(s)
		return err != nil || len(data) > shortText && !bytes.HasPrefix(data, []byte("%!PS-Adobe-3.0 Resource-CMap")) // TeX leaves a spare map of letters
	}
	survey := newSurveyor(p.document.file)
	err := survey.followForm(s, pen{})
	return err != nil || survey.pictures > 0 || survey.outlines >= minOutlines || survey.shownText+survey.hiddenText > shortText || len(survey.notes) > 0
}

// addWord takes a word of the syntax, which is the user's only if it has a number in it.
func (p *parts) addWord(at source, word string) {
	const minDigits = 8
	if field.Digits([]byte(word)) >= minDigits {
		p.addText(at, []byte(word), false)
	}
}

func (p *parts) addText(at source, text []byte, isXML bool) {
	if !at.technical && len(text) > 0 {
		p.texts = append(p.texts, partText{at, text, isXML})
	}
}

func (p *parts) addUnread(what string) {
	if !slices.Contains(p.unread, what) {
		p.unread = append(p.unread, what)
	}
}

// search reports what the parts hold, and names those that could not be read.
func (p *parts) search(ctx context.Context, job *stream.Job, masking bool) error {
	for _, t := range p.texts {
		if err := t.search(ctx, job); err != nil {
			return err
		}
		if job.Searcher.Unread || sniff.HasBase64(t.text) {
			job.Searcher.Unread = false
			p.addUnread("encoded data in " + t.part)
		}
	}
	for _, what := range p.unread {
		if masking {
			what += " (left out of the copy)"
		}
		job.NotInspected(what)
	}
	return nil
}

func (t partText) search(ctx context.Context, job *stream.Job) error {
	if !t.isXML {
		findings := job.Find(t.text, t.named)
		if t.key == "Creator" || t.key == "Producer" { // the names of programs
			findings = stream.Without(findings, ident.Personal)
		}
		return cmp.Or(ctx.Err(), job.ReportOnPage(t.page, t.part, findings))
	}
	in := stream.New(ctx, job, nil, bytes.NewReader(t.text))
	in.Part = func() string { return t.part }
	markup.Read(in)
	return in.Close()
}
