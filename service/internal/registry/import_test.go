package registry_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/database/dbtest"
)

type importer = func(context.Context, io.Reader, api.ImportOptions, func(api.ImportProgress) error) (api.ImportTotals, error)

// feed returns the totals and the rejected lines.
func (c *clinic) feed(to importer, file string) (totals api.ImportTotals, lines []int) {
	totals = must(to(c.ctx, strings.NewReader(file), api.ImportOptions{}, func(p api.ImportProgress) error {
		for _, e := range p.Errors {
			lines = append(lines, e.Line)
			if longNumber.MatchString(e.Reason) {
				c.t.Errorf("quotes a number: %s", e.Reason)
			}
		}
		return nil
	}))
	return totals, lines
}

func sheet(people []person) string {
	var file strings.Builder
	file.WriteString("Nome;Data de nascimento;CPF;CNS\n")
	for _, p := range people {
		fmt.Fprintf(&file, "%s;%s;%s;%s\n", p.Name, p.BirthDate, p.CPF, p.CNS)
	}
	return file.String()
}

// tangle returns rows that repeat, extend and contradict each other.
func tangle(n int) []person {
	random := rand.New(rand.NewPCG(1, 2))
	cpfs, cnss := numbers(api.KindCPF, n/4), numbers(api.KindCNS, n/4)
	pick := func(values ...string) string { return values[random.IntN(len(values))] }
	people := make([]person, n)
	for i := range people {
		who := random.IntN(n / 4)
		people[i] = person{
			Name:      pick("Ana Lima", "ANA LIMA", "Ana Lima", "Bia"),
			BirthDate: pick("", "", "1980-02-29", "1990-01-02"),
			CPF:       pick("", cpfs[who], cpfs[who], pick(cpfs...), "111.222.333-00"),
			CNS:       pick("", cnss[who], cnss[who], pick(cnss...)),
		}
	}
	return people
}

// records returns every patient, revealed and without the id.
func (c *clinic) records() []api.Patient {
	all := c.patients(api.ListPatientsInput{Disclosure: api.Disclosure{Reveal: true}})
	for i := range all {
		all[i].ID = ""
	}
	return all
}

func TestAnImportIsItsRowsRegisteredInOrder(t *testing.T) {
	people := tangle(160)
	var want api.ImportTotals
	var wantLines []int
	var wantRecords []api.Patient
	each(t, func(_ *testing.T, c *clinic) {
		want, wantLines = api.ImportTotals{}, nil
		for i, p := range people {
			switch out, err := c.RegisterPatient(c.ctx, p); {
			case err != nil:
				want.Rejected++
				wantLines = append(wantLines, i+2)
			case out.Created:
				want.Created++
			default:
				want.Existing++
			}
		}
		wantRecords = c.records()
	})
	if min(want.Created, want.Existing, want.Rejected) < 10 {
		t.Fatalf("the rows test too little: %+v", want)
	}
	each(t, func(_ *testing.T, c *clinic) {
		totals, lines := c.feed(c.ImportPatients, sheet(people))
		c.equal("totals", totals, want)
		c.equal("rejected lines", lines, wantLines)
		c.equal("audit rows", len(c.audit("")), want.Created)
		c.equal("records", c.records(), wantRecords)
	})
}

func TestAPreviewAgreesAndASecondRunAddsNothing(t *testing.T) {
	people := tangle(3300) // three batches
	each(t, func(_ *testing.T, c *clinic) {
		c.feed(c.CheckImport, sheet(people))
		c.equal("a preview made a database", must(c.db.Exists(c.ctx)), false)

		stop := errors.New("the client went away")
		_, err := c.ImportPatients(c.ctx, strings.NewReader(sheet(people[:100])), api.ImportOptions{}, func(api.ImportProgress) error { return stop })
		c.equal("an import cut short", err, stop)

		want, wantLines := c.feed(c.CheckImport, sheet(people))
		totals, lines := c.feed(c.ImportPatients, sheet(people))
		c.equal("totals", totals, want)
		c.equal("rejected lines", lines, wantLines)

		audited := len(c.audit(""))
		again, lines := c.feed(c.ImportPatients, sheet(people))
		c.equal("a second run", again, api.ImportTotals{Existing: totals.Created + totals.Existing, Rejected: totals.Rejected})
		c.equal("its rejected lines", lines, wantLines)
		c.equal("its audit rows", len(c.audit("")), audited)
	})
}

func TestAPreviewRemembersEarlierBatches(t *testing.T) {
	each(t, func(_ *testing.T, c *clinic) {
		c.register(person{Name: "Ana", CNS: cns1})
		people := []person{{Name: "Ana", CNS: cns1, CPF: cpf1, BirthDate: "1980-02-29"}, {Name: "Bia", CNS: cns2}}
		people = append(people, make([]person, 1000)...)
		for i := range 1000 {
			people[2+i].Name = "Has no identifier"
		}
		people = append(people,
			person{Name: "Ana", CNS: cns1, BirthDate: "1990-01-02"}, person{Name: "Ana", CNS: cns1, CPF: cpf2},
			person{Name: "Bia", CNS: cns2, CPF: cpf1}, person{Name: "Cid", CNS: cns2},
			person{Name: "Ana", CPF: cpf1}, person{Name: "Bia", CNS: cns2})
		for _, run := range []importer{c.CheckImport, c.ImportPatients} {
			totals, _ := c.feed(run, sheet(people))
			c.equal("totals", totals, api.ImportTotals{Created: 1, Existing: 3, Rejected: 1004})
		}
	})
}

func TestARowMayHaveSeveralCNS(t *testing.T) {
	each(t, func(_ *testing.T, c *clinic) {
		c.register(person{Name: "Bia", CNS: cns3})
		totals, lines := c.feed(c.ImportPatients, sheet([]person{
			{Name: "Ana", CNS: cns1Typed + " | " + cns2 + "|" + cns1},
			{Name: "Ana", CNS: cns1 + " | " + cns3},
			{Name: "Ana", CNS: cns1 + " | 700000000000006"},
		}))
		c.equal("outcome", []any{totals.Created, lines}, []any{1, []int{3, 4}})
		c.equal("record", c.records()[1], api.Patient{Name: "Ana", CNS: []string{cns1, cns2}})
	})
}

func TestABatchHoldsFewRowsOfManyCNS(t *testing.T) {
	c := open(t, dbtest.SQLite(t))
	row := func(count int) string {
		return "pat_aaaaaaaaaaaaab,Ana,,," + strings.Repeat(cns1Typed+" | ", count-1) + cns1Typed + "\n"
	}
	file := "id,name,birth_date,cpf,cns\n" + row(1000) + row(1001)
	var batches []api.ImportTotals
	must(c.CheckImport(c.ctx, strings.NewReader(file), api.ImportOptions{}, func(p api.ImportProgress) error {
		batches = append(batches, p.ImportTotals)
		return nil
	}))
	c.equal("batches", batches, []api.ImportTotals{{Created: 1}, {Created: 1, Rejected: 1}})
}
