package registry

import (
	"testing"
	"unsafe"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/registry/names"
)

// Whatever is accepted can be searched for, and is accepted again as it is.
func FuzzParsePerson(f *testing.F) {
	f.Add(" José\u200b d'Ávila ", "5/11/2019", "529.982.247-25", "700 0000 0000 0005")
	f.Add("Ana", "1980-02-29T00:00:00-03:00", "", "700000000000005")
	f.Fuzz(func(t *testing.T, name, birthDate, cpf, cns string) {
		p, err := parsePerson(api.RegisterPatientInput{Name: name, BirthDate: birthDate, CPF: cpf, CNS: cns})
		if err != nil {
			if api.CodeOf(err) != api.CodeInvalid {
				t.Error(err)
			}
			return
		}
		again, err := parsePerson(api.RegisterPatientInput{Name: p.Name, BirthDate: p.BirthDate, CPF: p.CPF, CNS: append(p.CNS, "")[0]})
		if err != nil || !again.Equal(p) || len(names.Words(p.Name)) == 0 {
			t.Errorf("%+v became %+v, %v", p, again, err)
		}
	})
}

func TestANameDoesNotKeepItsLine(t *testing.T) {
	line := "Ana;a long column that is not imported"
	if name, err := parseName(line[:3]); err != nil || unsafe.StringData(name) == unsafe.StringData(line) {
		t.Errorf("%q shares the line's memory (%v)", name, err)
	}
}
