package registry_test

import (
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/allowance"
	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/memory"
)

// as makes the calls that follow a remote caller's.
func (c *clinic) as(who caller.Caller) {
	who.Remote = true
	var done func()
	c.ctx, done = allowance.Meter(caller.With(c.t.Context(), who), c.db)
	c.t.Cleanup(done)
}

func TestEveryLookUpByIdentifierSpendsTheAllowance(t *testing.T) {
	each(t, func(_ *testing.T, c *clinic) {
		id := c.register(person{Name: "Ana", CPF: cpf1, CNS: cns1})
		for name, lookUp := range map[string]func() error{
			"cpf": func() error { return errOf(c.ListPatients(c.ctx, api.ListPatientsInput{CPF: cpf2})) },
			"cns": func() error {
				return errOf(c.ListPatients(c.ctx, api.ListPatientsInput{CNS: cns1, Name: "ana", Similar: true}))
			},
			"mask": func() error { return errOf(c.PatientID(c.ctx, api.KindCPF, cpf1)) },
			"check": func() error {
				file := strings.NewReader(sheet([]person{{Name: "Guess", CPF: cpf2}}))
				return errOf(c.CheckImport(c.ctx, file, api.ImportOptions{}, func(api.ImportProgress) error { return nil }))
			},
		} {
			c.as(caller.Caller{Name: name, Allowance: 2})
			c.equal(name, []error{lookUp(), lookUp()}, []error{nil, nil})
			c.refused(lookUp(), api.CodeForbidden)
			last := must(c.ListAudit(c.ctx, api.ListAuditInput{Reads: true})).Items[0]
			c.equal("the last audit row", []any{last.Actor, last.Refused}, []any{name, true})
			must(c.GetPatient(c.ctx, api.GetPatientInput{ID: id}))
			must(c.ListPatients(c.ctx, api.ListPatientsInput{Name: "ana"}))
		}
	})
}

func TestOnlyWithRevealDoesAPreviewNameAnyone(t *testing.T) {
	each(t, func(_ *testing.T, c *clinic) {
		c.register(person{Name: "Ana", CPF: cpf1})
		c.register(person{Name: "Bia", CNS: cns1})
		file := sheet([]person{{Name: "Guess", CPF: cpf1}, {Name: "Ana", CPF: cpf1, CNS: cns1}})
		for scope, want := range map[api.Scope]int{api.ScopeWrite: 0, api.ScopeReveal: 3} {
			c.as(caller.Caller{Scopes: []api.Scope{api.ScopeRead, scope}})
			must(c.CheckImport(c.ctx, strings.NewReader(file), api.ImportOptions{}, func(p api.ImportProgress) error {
				c.equal("ids with "+string(scope), strings.Count(p.Errors[0].Reason+p.Errors[1].Reason, "pat_"), want)
				return nil
			}))
		}
	})
}

func TestExport(t *testing.T) {
	each(t, func(_ *testing.T, c *clinic) {
		id, duplicate := c.register(person{Name: "Ana", CPF: cpf1}), c.register(person{Name: "Ana", CNS: cns1})
		c.note(c.register(person{Name: "Bia", CPF: cpf2}), "another's")
		const notes = 51 // more than a page
		for range notes {
			c.note(duplicate, "seen")
		}
		must(c.merge(id, duplicate))
		c.as(caller.Caller{Name: "desk", Operation: "export"})
		hidden := must(c.ExportPatient(c.ctx, api.GetPatientInput{ID: duplicate}))
		c.equal("record", hidden.Patient, api.Patient{ID: id, Name: "Ana", CPF: "[CPF]", CNS: []string{"[CNS]"}})
		c.equal("notes, and audit rows with the export's own", []int{len(hidden.Notes), len(hidden.Audit)}, []int{notes, 2 + notes + 2 + 1})
		revealed := must(c.ExportPatient(c.ctx, api.GetPatientInput{ID: id, Disclosure: api.Disclosure{Reveal: true}}))
		c.equal("revealed and audited", []any{revealed.Patient.CPF, c.audit(id)[0].Operation}, []any{cpf1, "export"})

		short, end := memory.NewBudget(40<<10).Open(c.ctx, "desk") // room for the notes, and not for the audit
		defer end()
		c.refused(errOf(c.ExportPatient(short, api.GetPatientInput{ID: id})), api.CodeTooLarge)
	})
}
