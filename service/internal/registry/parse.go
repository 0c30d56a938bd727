package registry

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/find"
	"example.com/sigilo.git/service/internal/registry/names"
	"example.com/sigilo.git/service/internal/registry/roster"
	"example.com/sigilo.git/service/internal/registry/store"
	"golang.org/x/text/unicode/norm"
)

const (
	maxNameLength  = 200 // characters
	firstBirthYear = 1850
	maxCNSPerRow   = 1000
)

// parsePerson checks a person's fields, and returns them as they are stored.
func parsePerson(in api.RegisterPatientInput) (p store.Patient, err error) {
	if p.Name, err = parseName(in.Name); err != nil {
		return p, err
	}
	if p.BirthDate, err = parseBirthDate(in.BirthDate); err != nil {
		return p, err
	}
	p.CPF, p.CNS, err = parseIdentifiers(in.CPF, in.CNS)
	if err == nil && p.CPF == "" && p.CNS == nil {
		err = api.Errorf(api.CodeInvalid, "no identifier; give a cpf or a cns")
	}
	return p, err
}

// parseRow is parsePerson for a row of a sheet, which may have several CNS.
func parseRow(row roster.Row) (store.Patient, error) {
	p, err := parsePerson(row.Patient)
	if err != nil {
		return p, err
	}
	if len(row.MoreCNS) >= maxCNSPerRow {
		return p, api.Invalidf("cns", "has over %d numbers; give only those of this patient", maxCNSPerRow)
	}
	for _, text := range row.MoreCNS {
		cns, err := parseIdentifier("cns", api.KindCNS, text)
		if err != nil {
			return p, err
		}
		p = absorb(p, store.Patient{CNS: nonEmpty(cns)})
	}
	return p, nil
}

func parseSearch(in api.ListPatientsInput) (s store.Search, err error) {
	if in.Name != "" {
		name, err := parseName(in.Name)
		if err != nil {
			return s, err
		}
		s.Name = names.Exact(name)
		if in.Similar {
			s.Name = names.Similar(name)
		}
	} else if in.Similar {
		return s, api.Invalidf("similar", "goes with a name; give one")
	}
	cpf, cns, err := parseIdentifiers(in.CPF, in.CNS)
	s.Identifiers = store.Patient{CPF: cpf, CNS: cns}.Identifiers()
	if err == nil && in.CPF+in.CNS != "" && len(s.Identifiers) == 0 { // must not list everyone
		err = api.Errorf(api.CodeInvalid, "the cpf or cns is blank; give its digits")
	}
	return s, err
}

// parseName tidies the spacing, and drops what pasting adds unseen.
func parseName(name string) (string, error) {
	name = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, name)
	name = norm.NFC.String(strings.Join(strings.Fields(name), " "))
	switch {
	case utf8.RuneCountInString(name) > maxNameLength:
		return "", api.Invalidf("name", "is over %d characters; give only the person's name", maxNameLength)
	case holdsIdentifier(name):
		return "", api.Invalidf("name", "holds an identifier; give that as the cpf or cns")
	case !strings.ContainsFunc(name, unicode.IsLetter) || len(names.Words(name)) == 0:
		return "", api.Invalidf("name", "is empty or has no letter; give the person's name")
	case strings.ContainsFunc(name, func(r rune) bool { return r == utf8.RuneError || !unicode.IsGraphic(r) }):
		return "", api.Invalidf("name", "holds a control character or a damaged one; type it again, or check the file's encoding")
	}
	return strings.Clone(name), nil // or a batch would keep each whole line of a file
}

func holdsIdentifier(name string) bool {
	if !strings.ContainsFunc(name, unicode.IsDigit) {
		return false
	}
	f, _ := find.New(api.FindOptions{}) // the defaults are valid
	return len(f.Append(nil, []byte(name))) > 0
}

// parseBirthDate returns YYYY-MM-DD, or "" for a blank.
func parseBirthDate(text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", nil
	}
	for _, layout := range []string{time.DateOnly, "2/1/2006", "2-1-2006", "2.1.2006", "2006/1/2", "2006-1-2", time.RFC3339} {
		date, err := time.Parse(layout, text)
		switch {
		case err != nil:
			continue
		case date.Year() < firstBirthYear || time.Until(date) > 14*time.Hour: // no time zone is further ahead
			return "", api.Invalidf("birth_date", "is in the future or before %d; check the year", firstBirthYear)
		}
		return date.Format(time.DateOnly), nil
	}
	return "", api.Invalidf("birth_date", "is not a date; write YYYY-MM-DD or DD/MM/YYYY")
}

func parseIdentifiers(cpf, cns string) (_ string, _ []string, err error) {
	if cpf, err = parseIdentifier("cpf", api.KindCPF, cpf); err == nil {
		cns, err = parseIdentifier("cns", api.KindCNS, cns)
	}
	return cpf, nonEmpty(cns), err
}

// parseIdentifier returns a valid identifier's digits, or "" for a blank.
func parseIdentifier(field string, kind api.Kind, value string) (string, error) {
	if value = strings.TrimSpace(value); value == "" {
		return "", nil
	}
	verdict := ident.Validate(value, kind)
	if verdict.Valid {
		return ident.Canonical(value), nil
	}
	fault := "its check digits fail; check it against the document"
	switch verdict.Reason {
	case api.ReasonLength:
		fault = "wrong length; a CPF has 11 digits, leading zeros included, and a CNS has 15"
	case api.ReasonCharacters:
		fault = "it has other characters; give its digits, with or without dots, dashes and spaces"
	case api.ReasonRepeatedDigits:
		fault = "its digits are all the same; give the real number, or leave it out"
	case api.ReasonPrefix:
		fault = "it does not start with 1, 2, 7, 8 or 9; check it against the card"
	case api.ReasonDigitsLost:
		fault = "a spreadsheet rounded its digits away; get it again from the source, as text"
	}
	return "", api.Invalidf(field, "not a valid %s: %s", strings.ToUpper(string(kind)), fault)
}

func nonEmpty(value string) []string {
	if value == "" {
		return nil
	}
	return []string{value}
}
