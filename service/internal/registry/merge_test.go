package registry_test

import (
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
)

func TestMergingUnlikeNamesWarns(t *testing.T) {
	each(t, func(_ *testing.T, c *clinic) {
		keep, cnss := c.register(person{Name: "Luiz Alves de Souza", CPF: cpf1}), numbers(api.KindCNS, 4)
		for i, name := range []string{"LUIS SOUSA", "L. A. Souza", "Bia Alves de Souza", "Luiz Lima"} {
			duplicate := c.register(person{Name: name, CNS: cnss[i]})
			warning := must(c.merge(keep, duplicate)).Warning
			c.equal("a warning for "+name, strings.Contains(warning, string(duplicate)), i >= 2)
		}
	})
}

func TestUnmerge(t *testing.T) {
	each(t, func(_ *testing.T, c *clinic) {
		keep := c.register(person{Name: "Ana Lima", CNS: cns1})
		duplicate := c.register(person{Name: "Bia Reis", BirthDate: "1990-01-02", CPF: cpf1, CNS: cns2})
		before := c.reveal(duplicate)
		c.note(keep, "Ana's")
		c.note(duplicate, "allergy")
		removed := c.note(duplicate, "removed since")
		must(c.merge(keep, duplicate))
		c.note(duplicate, "added since")
		must(c.RemoveNote(c.ctx, api.Ref{ID: removed}))

		must(c.UpdatePatient(c.ctx, api.UpdatePatientInput{ID: keep, RemoveCNS: cns1}))
		c.refused(errOf(c.unmerge(duplicate)), api.CodeConflict, keep, "no cpf or cns")
		must(c.UpdatePatient(c.ctx, api.UpdatePatientInput{ID: keep, AddCNS: cns3, RemoveCNS: cns2}))
		third := c.register(person{Name: "Cid", CPF: cpf2, CNS: cns2})
		c.refused(errOf(c.unmerge(duplicate)), api.CodeConflict, third)
		must(c.UpdatePatient(c.ctx, api.UpdatePatientInput{ID: third, RemoveCNS: cns2}))

		c.equal("id", must(c.unmerge(duplicate)).ID, duplicate)
		c.equal("duplicate", c.reveal(duplicate), before)
		c.equal("survivor", c.reveal(keep), api.Patient{ID: keep, Name: "Ana Lima", CNS: []string{cns3}})
		c.equal("notes", [][]string{c.notes(keep), c.notes(duplicate)}, [][]string{{"Ana's", "added since"}, {"allergy"}})
		c.equal("found", len(c.patients(api.ListPatientsInput{Name: "bia"}))+len(c.patients(api.ListPatientsInput{Name: "bia", CPF: cpf1})), 2)
		c.refused(errOf(c.unmerge(duplicate)), api.CodeConflict, "not merged")
		c.refused(errOf(c.unmerge("pat_nobody")), api.CodeNotFound, "duplicate_id")

		must(c.merge(keep, duplicate))
		must(c.ErasePatient(c.ctx, api.Ref{ID: keep}))
		c.refused(errOf(c.unmerge(duplicate)), api.CodeNotFound)
	})
}

func TestAChainOfMergesComesApartInAnyOrder(t *testing.T) {
	each(t, func(_ *testing.T, c *clinic) {
		var ids []api.ID
		for i, cns := range numbers(api.KindCNS, 4) {
			ids = append(ids, c.register(person{Name: label("name", i), CNS: cns, BirthDate: map[int]string{0: "1980-02-29"}[i]}))
			c.note(ids[i], label("note", i))
		}
		state := func() (all []any) {
			for _, id := range ids {
				all = append(all, c.reveal(id), c.notes(id))
			}
			return all
		}
		want := state()
		for _, order := range [][]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
			for i := range 3 {
				must(c.merge(ids[i+1], ids[i]))
			}
			for _, i := range order {
				must(c.unmerge(ids[i]))
			}
			c.equal("records and notes", state(), want)
		}
	})
}

func TestABirthDateStaysWhileADuplicateHasIt(t *testing.T) {
	each(t, func(_ *testing.T, c *clinic) {
		const date = "1980-02-29"
		var ids []api.ID
		for i, cns := range numbers(api.KindCNS, 4) {
			ids = append(ids, c.register(person{Name: "Ana", CNS: cns, BirthDate: map[int]string{0: date, 1: date}[i]}))
		}
		for _, merges := range [][][2]int{{{2, 0}, {2, 1}, {3, 2}}, {{2, 0}, {3, 2}, {3, 1}}} {
			for first := range 2 {
				for _, pair := range merges {
					must(c.merge(ids[pair[0]], ids[pair[1]]))
				}
				must(c.unmerge(ids[first]))
				c.equal("with one left", c.reveal(ids[3]).BirthDate, date)
				must(c.unmerge(ids[1-first]))
				must(c.unmerge(ids[2]))
				c.equal("with none", c.reveal(ids[2]).BirthDate+c.reveal(ids[3]).BirthDate, "")
			}
		}
	})
}
