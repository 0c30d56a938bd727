package masking

import (
	"bytes"
	"context"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/ident/charset"
	"example.com/sigilo.git/service/internal/masking/decode"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/find"
)

func (m Masker) speller(ctx context.Context, style api.Style) (decode.Speller, error) {
	switch style {
	case "", api.StyleRedact:
		return stream.Redact, nil
	case api.StylePartial:
		return partial, nil
	case api.StylePseudonym, api.StylePatient, api.StyleSurrogate:
		letters, err := m.Pseudonyms(ctx)
		if err != nil {
			return nil, err
		}
		switch style {
		case api.StylePatient:
			return m.patient(ctx, pseudonym(letters)), nil
		case api.StyleSurrogate:
			shuffle, err := m.Surrogates(ctx)
			return surrogate(shuffle, pseudonym(letters)), err
		}
		return pseudonym(letters), nil
	}
	return nil, api.Invalidf("style", "unknown style; use redact, partial, pseudonym, patient or surrogate")
}

// partial shows no digit of a suspect, whose check digits cannot vouch for which
// ones are which.
func partial(dst, text []byte, m find.Match) ([]byte, error) {
	digits, ok := m.AppendValue(make([]byte, 0, 16), text)
	switch {
	case !ok || m.Status != api.StatusValid:
	case m.Kind == api.KindCPF:
		dst = append(append(dst, "***."...), digits[3:6]...)
		return append(append(append(dst, '.'), digits[6:9]...), "-**"...), nil
	case m.Kind == api.KindCNS:
		return append(append(dst, find.PartialCNSPrefix...), digits[11:]...), nil
	}
	return stream.Redact(dst, text, m)
}

// pseudonym redacts a value that tells no one apart, or strangers would join.
func pseudonym(letters func(api.Kind, string) string) decode.Speller {
	return func(dst, text []byte, m find.Match) ([]byte, error) {
		value, ok := m.AppendValue(nil, text)
		if !ok {
			return stream.Redact(dst, text, m)
		}
		dst = append(stream.AppendKind(append(dst, '['), m.Kind), ':')
		return append(append(dst, letters(m.Kind, string(value))...), ']'), nil
	}
}

// surrogate leaves a number such as 000.000.000-00 as it is: it is no one's, and a
// column of numbers must stay one.
func surrogate(shuffle ident.Shuffle, otherwise decode.Speller) decode.Speller {
	return func(dst, text []byte, m find.Match) ([]byte, error) {
		value, ok := m.AppendValue(make([]byte, 0, 16), text)
		switch kind, found := ident.SetOf(m.Kind), text[m.Start:m.End]; {
		case kind&ident.Checked == 0:
		case ok:
			return m.AppendAs(dst, text, ident.Surrogate(kind, value, shuffle)), nil
		case ident.Repeated([]byte(ident.Canonical(string(found)))):
			return append(dst, found...), nil
		}
		return otherwise(dst, text, m)
	}
}

// maxRemembered bounds the look-ups that one file keeps, at a few megabytes.
const maxRemembered = 1 << 16

func (m Masker) patient(ctx context.Context, otherwise decode.Speller) decode.Speller {
	known := map[string]api.ID{} // a CPF and a CNS differ in length
	return func(dst, text []byte, match find.Match) ([]byte, error) {
		if match.Status != api.StatusValid || match.Kind != api.KindCPF && match.Kind != api.KindCNS {
			return otherwise(dst, text, match)
		}
		value, _ := match.AppendValue(nil, text)
		id, ok := known[string(value)]
		if !ok {
			var err error
			if id, err = m.PatientID(ctx, match.Kind, string(value)); err != nil {
				return nil, err
			}
			if len(known) == maxRemembered {
				clear(known)
			}
			known[string(value)] = id
		}
		if id == "" {
			return otherwise(dst, text, match)
		}
		return append(append(append(dst, '['), id...), ']'), nil
	}
}

// wholePseudonym spells the values of the columns whose rule is pseudonym. One that is
// an identifier, or what its title says, gets the pseudonym that it has in any text.
func wholePseudonym(letters func(api.Kind, string) string) func(*column.Column, []byte) []byte {
	identifiers, personal := finderOf(api.KindAll), finderOf(api.KindPersonal)
	return func(c *column.Column, value []byte) []byte {
		finder, named := identifiers, c.Role.Kinds
		if c.Kind != 0 && c.Fits(value) {
			finder, named = personal, named|c.Kind
		}
		if found := finder.AppendField(nil, value, named); len(found) == 1 && found[0].End-found[0].Start == len(value) {
			spelled, _ := pseudonym(letters)(nil, value, found[0]) // which cannot fail
			return spelled
		}
		if c.Role.Kinds|c.Kind != 0 && !bytes.ContainsAny(value, "0123456789") { // "não informado", on which strangers would join
			return []byte("[COLUMN]")
		}
		return []byte("[COLUMN:" + letters(api.KindColumn, charset.String(value)) + "]")
	}
}

func finderOf(kind api.Kind) *find.Finder {
	finder, _ := find.New(api.FindOptions{Kinds: []api.Kind{kind}}) // a valid one
	return finder
}
