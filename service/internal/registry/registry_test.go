package registry_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/registry/names"
)

func TestRegister(t *testing.T) {
	each(t, func(_ *testing.T, c *clinic) {
		first := must(c.RegisterPatient(c.ctx, person{Name: " João  da\u00a0Conceic\u0327a\u0303o\u200b", CPF: cpf1Typed}))
		id := first.ID
		c.equal("created", first.Created, true)

		for _, again := range []person{
			{Name: "JOAO DA CONCEICAO", CPF: cpf1},
			{Name: "joão daconceição", CPF: cpf1, CNS: cns1Typed, BirthDate: "29/02/1980"},
			{Name: "Joao da Conceicao", CNS: cns1, BirthDate: "1980-02-29"},
			{Name: "Joao da Conceicao", CPF: cpf1, CNS: cns2},
		} {
			c.equal("the same person", must(c.RegisterPatient(c.ctx, again)), api.Registered{ID: id})
		}
		c.equal("audit rows: one to create, two to attach", len(c.audit(id)), 3)

		other := c.register(person{Name: "Maria", CNS: cns3})
		for fault, p := range map[string]person{
			"another name":       {Name: "José", CPF: cpf1},
			"another birth date": {Name: "João da Conceição", CPF: cpf1, BirthDate: "1981-02-28"},
			"another CPF":        {Name: "João da Conceição", CPF: cpf2, CNS: cns1},
			string(other):        {Name: "João da Conceição", CPF: cpf1, CNS: cns3},
		} {
			c.refused(errOf(c.RegisterPatient(c.ctx, p)), api.CodeConflict, fault, id)
		}

		c.equal("hidden", must(c.GetPatient(c.ctx, api.GetPatientInput{ID: id})),
			api.Patient{ID: id, Name: "João da Conceição", BirthDate: "1980-02-29", CPF: "[CPF]", CNS: []string{"[CNS]", "[CNS]"}})
		c.equal("revealed", c.reveal(id),
			api.Patient{ID: id, Name: "João da Conceição", BirthDate: "1980-02-29", CPF: cpf1, CNS: []string{cns1, cns2}})
		c.equal("audit rows after conflicts and one reveal", len(c.audit(id)), 4)
	})
}

func TestBadPeopleAreRefused(t *testing.T) {
	each(t, func(_ *testing.T, c *clinic) {
		for _, bad := range []struct {
			person
			fault string
		}{
			{person{Name: "Ana"}, "no identifier"},
			{person{Name: " - ", CPF: cpf1}, "name: is empty"},
			{person{Name: "Ana " + cpf2, CPF: cpf1}, "name: holds an identifier"},
			{person{Name: "Ana 111.222.333-00", CPF: cpf1}, "name: holds an identifier"},
			{person{Name: "Ana\x00", CPF: cpf1}, "name: holds a control"},
			{person{Name: "Jo\xe3o", CPF: cpf1}, "name: holds a control"},
			{person{Name: strings.Repeat("a", 201), CPF: cpf1}, "name: is over"},
			{person{Name: "Ana", CPF: "111.222.333-00"}, "check digits"},
			{person{Name: "Ana", CPF: cns1}, "cpf: not a valid CPF: wrong length"},
			{person{Name: "Ana", CPF: "[CPF]"}, "cpf: not a valid CPF"},
			{person{Name: "Ana", CPF: cpf1, CNS: "7,0E+14"}, "cns: not a valid CNS: a spreadsheet"},
			{person{Name: "Ana", CPF: cpf1, BirthDate: "02/29/1980"}, "birth_date: is not a date"},
			{person{Name: "Ana", CPF: cpf1, BirthDate: "01/02/80"}, "birth_date: is not a date"},
			{person{Name: "Ana", CPF: cpf1, BirthDate: time.Now().AddDate(0, 0, 3).Format(time.DateOnly)}, "future"},
		} {
			c.refused(errOf(c.RegisterPatient(c.ctx, bad.person)), api.CodeInvalid, bad.fault)
		}
		c.equal("a database exists", must(c.db.Exists(c.ctx)), false)
	})
}

func TestSearch(t *testing.T) {
	each(t, func(_ *testing.T, c *clinic) {
		c.register(person{Name: "Maria Sant’Ana", CPF: cpf1, CNS: cns1})
		c.register(person{Name: "JOSÉ MARIA DA SILVA", CPF: cpf2})
		c.register(person{Name: "Ana-Maria Silva Silva", CNS: cns2})
		for _, search := range []struct {
			in   api.ListPatientsInput
			want string // initials, in order
		}{
			{api.ListPatientsInput{}, "MJA"},
			{api.ListPatientsInput{Name: "MARÍA"}, "MJA"},
			{api.ListPatientsInput{Name: "silva, jose"}, "J"},
			{api.ListPatientsInput{Name: "ana"}, "MA"},
			{api.ListPatientsInput{Name: "santana"}, "M"},
			{api.ListPatientsInput{Name: "Sant'Ana"}, "M"},
			{api.ListPatientsInput{Name: "mar%"}, ""},
			{api.ListPatientsInput{CPF: cpf1Typed}, "M"},
			{api.ListPatientsInput{CNS: cns1Typed, CPF: cpf1, Name: "maria"}, "M"},
			{api.ListPatientsInput{CNS: cns2, CPF: cpf1}, ""},
			{api.ListPatientsInput{CPF: cpf1, Name: "silva"}, ""},
			{api.ListPatientsInput{CNS: cns3}, ""},
		} {
			search.in.Limit = 1
			var got strings.Builder
			for _, p := range c.patients(search.in) {
				got.WriteString(p.Name[:1])
			}
			c.equal(search.in.Name+search.in.CPF+search.in.CNS, got.String(), search.want)
		}
		for _, bad := range []api.ListPatientsInput{
			{Name: cpf1Typed}, {Name: "%"}, {CPF: " "}, {CPF: "123"}, {Paging: api.Paging{Cursor: "x"}}, {Paging: api.Paging{Limit: -1}},
		} {
			c.refused(errOf(c.ListPatients(c.ctx, bad)), api.CodeInvalid)
		}

		must(c.ListPatients(c.ctx, api.ListPatientsInput{Disclosure: api.Disclosure{Reveal: true}, Paging: api.Paging{Limit: 2}}))
		c.equal("audit rows: three registered, two shown", len(c.audit("")), 5)
	})
}

func TestUpdate(t *testing.T) {
	each(t, func(_ *testing.T, c *clinic) {
		id := c.register(person{Name: "Ana Lima", BirthDate: "1990-01-02", CPF: cpf1, CNS: cns1})
		other := c.register(person{Name: "Bia", CPF: cpf2, CNS: cns3})
		update := func(in api.UpdatePatientInput) error {
			in.ID = id
			return errOf(c.UpdatePatient(c.ctx, in))
		}
		c.refused(update(api.UpdatePatientInput{CPF: new(cpf2)}), api.CodeConflict, other)
		c.refused(update(api.UpdatePatientInput{AddCNS: cns3}), api.CodeConflict, other)
		c.refused(update(api.UpdatePatientInput{RemoveCNS: cns3}), api.CodeConflict, other)
		c.refused(update(api.UpdatePatientInput{Name: new("")}), api.CodeInvalid, "name")
		c.refused(update(api.UpdatePatientInput{CPF: new(""), RemoveCNS: cns1}), api.CodeInvalid, "no cpf or cns")

		for range 2 {
			c.equal("update", update(api.UpdatePatientInput{Name: new("Ana Reis"), CPF: new(""), AddCNS: cns2, RemoveCNS: cns1}), nil)
		}
		c.equal("audit rows: the repeat adds none", len(c.audit(id)), 2)
		c.equal("record", c.reveal(id), api.Patient{ID: id, Name: "Ana Reis", BirthDate: "1990-01-02", CNS: []string{cns2}})
		for in, want := range map[api.ListPatientsInput]int{
			{Name: "lima"}: 0, {CPF: cpf1}: 0, {CNS: cns1}: 0, {Name: "ana reis"}: 1, {CNS: cns2}: 1,
		} {
			c.equal("found by "+in.Name+in.CPF+in.CNS, len(c.patients(in)), want)
		}
	})
}

func TestMerge(t *testing.T) {
	each(t, func(_ *testing.T, c *clinic) {
		a := c.register(person{Name: "Ana", CNS: cns1})
		b := c.register(person{Name: "Ana Lima", CPF: cpf1, BirthDate: "1990-01-02"})
		keep := c.register(person{Name: "Ana Reis", CNS: cns2})
		stranger := c.register(person{Name: "Bia", CPF: cpf2})
		elder := c.register(person{Name: "Ana", CNS: cns3, BirthDate: "1950-01-02"})
		c.note(a, "one")
		c.note(keep, "two")
		c.note(b, "three")

		c.refused(errOf(c.merge(b, stranger)), api.CodeConflict, "CPFs", b, stranger)
		c.refused(errOf(c.merge(b, elder)), api.CodeConflict, "birth dates")
		c.refused(errOf(c.merge(b, b)), api.CodeInvalid)
		c.refused(errOf(c.merge(b, "pat_nobody")), api.CodeNotFound, "duplicate_id")
		must(c.merge(b, a))
		for _, pair := range [][2]api.ID{{keep, b}, {keep, b}, {keep, a}, {b, keep}} {
			c.equal("survivor", must(c.merge(pair[0], pair[1])).ID, keep)
		}
		c.equal("audit rows: three registers, three notes, two merges of two", len(c.audit(keep)), 10)
		c.refused(errOf(c.merge(elder, a)), api.CodeConflict, "was merged into", keep)
		c.refused(errOf(c.ErasePatient(c.ctx, api.Ref{ID: a})), api.CodeConflict, keep)

		c.equal("record", c.reveal(a), api.Patient{ID: keep, Name: "Ana Reis", BirthDate: "1990-01-02", CPF: cpf1, CNS: []string{cns2, cns1}})
		c.note(a, "four")
		c.equal("notes", c.notes(b), []string{"one", "two", "three", "four"})
		c.equal("by CPF", must(c.PatientID(c.ctx, api.KindCPF, cpf1)), keep)
		c.equal("by CNS", must(c.PatientID(c.ctx, api.KindCNS, cns1)), keep)
		c.equal("by a PIS with a CPF's digits", must(c.PatientID(c.ctx, api.KindPIS, cpf1)), "")
		c.equal("by the duplicate's name", len(c.patients(api.ListPatientsInput{Name: "lima"})), 0)
	})
}

func TestNotes(t *testing.T) {
	each(t, func(_ *testing.T, c *clinic) {
		id := c.register(person{Name: "Ana", CPF: cpf1})
		added := must(c.AddNote(c.ctx, api.AddNoteInput{PatientID: id, Text: "CNS " + cns1Typed + ", mãe 111.222.333-00."}))
		c.equal("masked", added.Masked, 2)
		c.equal("stored", c.notes(id), []string{"CNS [CNS], mãe [CPF]."})
		for text, code := range map[string]api.Code{" ": api.CodeInvalid, "a\x00": api.CodeInvalid, strings.Repeat("a", 1<<19): api.CodeTooLarge} {
			c.refused(errOf(c.AddNote(c.ctx, api.AddNoteInput{PatientID: id, Text: text})), code, "text")
		}

		c.refused(errOf(c.RemoveNote(c.ctx, api.Ref{ID: id})), api.CodeNotFound)
		must(c.RemoveNote(c.ctx, api.Ref{ID: added.ID}))
		c.refused(errOf(c.RemoveNote(c.ctx, api.Ref{ID: added.ID})), api.CodeNotFound)
		c.equal("notes", len(c.notes(id)), 0)
		c.equal("audit rows", len(c.audit(id)), 3)
		c.refused(errOf(c.ListAudit(c.ctx, api.ListAuditInput{PatientID: "pat_nobody"})), api.CodeNotFound)
	})
}

func TestALostReplyCanBeAskedForAgain(t *testing.T) {
	each(t, func(t *testing.T, c *clinic) {
		under := func(key string) {
			c.ctx = caller.With(t.Context(), caller.Caller{Name: "tester", Operation: "test", IdempotencyKey: key})
		}
		ana := person{Name: "Ana", CPF: cpf1}
		under("register")
		first := must(c.RegisterPatient(c.ctx, ana))
		under("note")
		c.equal("the note's id", c.note(first.ID, "x"), c.note(first.ID, "x"))
		under("erase")
		for range 2 {
			c.equal("erased", must(c.ErasePatient(c.ctx, api.Ref{ID: first.ID})).ID, first.ID)
		}
		under("register")
		c.equal("a late repeat", must(c.RegisterPatient(c.ctx, ana)), first)
		c.equal("patients brought back", len(c.patients(api.ListPatientsInput{})), 0)
		c.equal("audit rows", len(c.audit(first.ID)), 3)
	})
}

func TestSimilarSearch(t *testing.T) {
	each(t, func(_ *testing.T, c *clinic) {
		stored := []string{"Luiz Souza", "Maria A. Lima", "Luis Lima", "Maria Aparecida da Lima", "Maria Alves", "M. A. Reis", "Lucas Sousa"}
		for i, cpf := range numbers(api.KindCPF, len(stored)) {
			c.register(person{Name: stored[i], CPF: cpf})
		}
		for name, want := range map[string][]int{
			"Luis": {0, 2}, "sousa luis": {0}, "Maria Aparecida": {1, 3}, "Maria A.": {1, 3, 4}, "A. de Lima": {1, 3},
			"Maria Aparecida Reis": {5}, "M. A.": {5}, "Luis Alves": nil, "Nobody": nil,
		} {
			var got []int
			for _, p := range c.patients(api.ListPatientsInput{Name: name, Similar: true, Paging: api.Paging{Limit: 1}}) {
				got = append(got, slices.Index(stored, p.Name))
			}
			c.equal(name, got, want)
		}
		c.refused(errOf(c.ListPatients(c.ctx, api.ListPatientsInput{Similar: true})), api.CodeInvalid, "similar")
	})
}

func TestTheIndexFindsEveryNameThatMatches(t *testing.T) {
	people := population(400)
	for i := 0; i < len(people); i += 3 {
		first, rest, _ := strings.Cut(people[i].Name, " ")
		people[i].Name = first[:1] + ". " + rest
	}
	each(t, func(_ *testing.T, c *clinic) {
		c.feed(c.ImportPatients, sheet(people))
		for _, p := range people[:12] {
			name := p.Name[:strings.LastIndex(p.Name, " ")]
			query := names.Similar(name)
			var got, want []string
			for _, other := range people {
				if query.Matches(other.Name) {
					want = append(want, other.Name)
				}
			}
			for _, found := range c.patients(api.ListPatientsInput{Name: name, Similar: true, Paging: api.Paging{Limit: 7}}) {
				got = append(got, found.Name)
			}
			c.equal(name, got, want)
		}
	})
}
