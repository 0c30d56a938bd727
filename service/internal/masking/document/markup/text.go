package markup

import (
	"bytes"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/decode"
	"example.com/sigilo.git/service/internal/masking/document/field"
	"example.com/sigilo.git/service/internal/masking/document/sniff"
)

// joint stands for the tags within a number. It is a zero-width space, so the
// finder reads across it, and still sees an identifier that starts or ends there.
var joint = []byte("\u200b")

// endTextAtTag ends the text, unless the tag may be within a number:
// <b>529.982</b>.247-25. An element that is named for a kind holds all of its own.
func (r *reader) endTextAtTag(name []byte) {
	text := r.value.Text()
	endsInNumber := field.Digits(text[max(0, len(text)-2):]) > 0
	styles := endsInNumber && (decode.IsInlineTag(name) || len(name) == 0 && r.paused) // or the end of <wbr/>
	if !styles || r.top.kinds|r.tag != 0 {
		r.endText()
		return
	}
	r.nameText()
	r.paused = true
}

func (r *reader) addText(token Token) {
	if r.paused {
		if token.Kind == Text && r.tag == 0 && bytes.IndexAny(token.Text, "0123456789.-/") == 0 {
			r.value.Add(joint, token.Start, token.Start)
		} else {
			r.value.End()
			r.named = false
		}
		r.paused = false
	}
	r.value.Add(token.Text, token.Start, token.End)
}

func (r *reader) endText() {
	r.nameText()
	r.value.End()
	r.named, r.paused, r.tag = false, false, 0
}

// nameText works out what the text is named for, by what is around its start.
func (r *reader) nameText() {
	if r.named {
		return
	}
	r.value.Named, r.named = 0, true
	if text := bytes.TrimSpace(r.value.Text()); len(text) > 0 {
		r.value.Named = r.top.kinds | r.tag
		if r.inCell {
			r.value.Named |= r.columns.Cell(r.column, text)
			if r.columns.Titled() { // a title says nothing of the next column's first number
				r.value.Exempt()
			}
		} else if len(r.label) <= field.MaxLabel && field.Plausible(text) {
			r.value.Named |= r.names.Label(r.label)
		}
		r.value.Named |= r.top.owner.Title.Named(text)
		if bytes.HasSuffix(r.label, []byte(":")) && len(text) <= field.MaxName {
			r.value.Named |= r.plan.Lookup(r.label).Named(text) & ident.Name // the others may have words around them
		}
		r.label = append(r.label[:0], text[:min(len(text), field.MaxLabel+1)]...)
		r.nameSiblings(text)
		if r.top.role.Attachment && sniff.IsBase64(text) {
			r.in.NoteBase64()
		}
	}
}
