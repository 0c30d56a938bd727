package document

import (
	"bytes"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/document/field"
	"example.com/sigilo.git/service/internal/masking/document/stream"
)

// hl7Lead is what may come before the first segment: a network frame's start.
const hl7Lead = "\x0B \r\n"

func isHL7(head []byte) bool {
	head = bytes.TrimLeft(head, hl7Lead)
	for _, segment := range []string{"MSH|^~", "FHS|^~", "BHS|^~"} {
		if bytes.HasPrefix(head, []byte(segment)) {
			return true
		}
	}
	return false
}

var (
	endsComponent  = stream.NewByteSet("|^~&\r\n")
	endsRepetition = stream.NewByteSet("|~\r\n")
)

// readHL7 searches each component of an HL7 v2 message alone.
func readHL7(in *stream.Stream) {
	const lookAhead = 256
	value := in.NewValue()
	in.TrustTitles()
	place := newHL7Place(in.Job().Plan)
	for rest := in.Peek(lookAhead); len(rest) > 0; rest = in.Peek(lookAhead) {
		if n := endsComponent.Span(rest); n > 0 {
			value.Take(n)
		} else {
			near := rest[:min(len(rest), lookAhead)]
			if rest[0] == '^' && bytes.HasPrefix(near, []byte("^Base64^")) {
				in.NoteBase64()
			}
			value.Named = 0
			if rest[0] == '^' && len(value.Text()) > 0 {
				value.Named = identifierType(in.Job(), near[:endsRepetition.Span(near)])
				if bytes.HasPrefix(near, []byte("^^^")) && field.Digits(value.Text()) == len(value.Text()) { // it has a type of its own, whatever came before
					value.Exempt()
				}
			}
			if text := value.Text(); len(text) > 0 {
				value.Named |= place.named(text)
			}
			place.pass(value.Text(), rest[0])
			value.End()
			in.Skip(1)
		}
	}
	value.Named = place.named(value.Text())
}

// identifierType reads what follows an identifier: in 123^^^CPF, or in
// 123^^^&oid&ISO^CPF, the third and fourth components name it.
func identifierType(job *stream.Job, after []byte) (kinds ident.Kinds) {
	i := 0
	for component := range bytes.SplitSeq(after, []byte("^")) {
		if i == 3 || i == 4 {
			for name := range bytes.SplitSeq(component, []byte("&")) {
				kinds |= job.Names.Label(name)
			}
		}
		i++
	}
	return kinds
}
