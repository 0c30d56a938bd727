package registry_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/database/dbtest"
	"example.com/sigilo.git/service/internal/registry"
	"example.com/sigilo.git/service/internal/registry/keyring"
)

// masks returns a pseudonym and a surrogate.
func (c *clinic) masks() [2]string {
	digits := []byte(cpf1)
	must(c.Surrogates(c.ctx))("", 10, digits)
	return [2]string{must(c.Pseudonyms(c.ctx))(api.KindCPF, cpf1), string(digits)}
}

func TestRotateKey(t *testing.T) {
	each(t, func(t *testing.T, c *clinic) {
		id, duplicate := c.register(person{Name: "Ana", CPF: cpf1}), c.register(person{Name: "Bia", CNS: cns1})
		must(c.merge(id, duplicate))
		want := c.masks()
		c.refused(errOf(c.RotateKey(c.ctx, registry.Rotation{})), api.CodeInvalid, "--out")

		for i, fresh := range []bool{false, false, true} {
			old, how := must(keyring.Load(c.settings)), registry.Rotation{Out: filepath.Join(c.settings.Home, label("key", i)), NewPseudonyms: fresh}
			for range 2 {
				must(open(t, c.settings).RotateKey(c.ctx, how))
			}
			how.NewPseudonyms = !fresh
			c.refused(errOf(open(t, c.settings).RotateKey(c.ctx, how)), api.CodeInvalid, "--new-pseudonyms")
			c.equal("the old index is stored", strings.Contains(c.atRest(), string(old.Index(cpf1))), false)

			for _, stale := range []*clinic{c, open(t, c.settings)} {
				c.refused(errOf(stale.RegisterPatient(c.ctx, person{Name: "Ana", CPF: cpf1})), api.CodeKeyRefused)
				c.refused(errOf(stale.ListPatients(c.ctx, api.ListPatientsInput{CPF: cpf1})), api.CodeKeyRefused)
				c.refused(errOf(stale.CheckKey(c.ctx)), api.CodeKeyRefused)
			}
			c.refused(errOf(c.Pseudonyms(c.ctx)), api.CodeKeyRefused)

			t.Setenv("SIGILO_KEY", string(must(os.ReadFile(how.Out))))
			c = open(t, c.settings)
			c.equal("known", must(c.RegisterPatient(c.ctx, person{Name: "Ana", CPF: cpf1, CNS: cns1})), api.Registered{ID: id})
			got := c.masks()
			c.equal("new masks", []bool{got[0] != want[0], got[1] != want[1]}, []bool{fresh, fresh})
		}
		must(c.unmerge(duplicate))
		c.equal("the duplicate", c.reveal(duplicate).CNS, []string{cns1})
	})
}

func TestARetiredKeyDoesNotComeBack(t *testing.T) {
	settings := dbtest.SQLite(t)
	c, first, second := open(t, settings), keyring.Path(settings), filepath.Join(settings.Home, "second")
	c.register(person{Name: "Ana", CPF: cpf1})
	staged := must(must(keyring.Load(settings)).Successor(second+".new", true)) // by a rotation that was cut short
	must(c.RotateKey(c.ctx, registry.Rotation{Out: second}))

	t.Setenv("SIGILO_KEY_FILE", second)
	c = open(t, settings)
	c.refused(errOf(c.RotateKey(c.ctx, registry.Rotation{Out: first})), api.CodeInvalid, "a new file")
	c.equal("the key in use", must(c.CheckKey(c.ctx)), second+", fingerprint "+staged.Fingerprint())
}

func TestARotationCutShortIsFinishedByAnother(t *testing.T) {
	settings := dbtest.SQLite(t)
	c, path := open(t, settings), keyring.Path(settings)
	c.refused(errOf(c.RotateKey(c.ctx, registry.Rotation{})), api.CodeNotFound)
	id := c.register(person{Name: "Ana", CPF: cpf1})
	for _, cut := range []func(*keyring.Key){
		func(*keyring.Key) {},
		func(old *keyring.Key) { must(old.Successor(path+".new", true)) },
		func(*keyring.Key) { // after the commit
			must(c.RotateKey(c.ctx, registry.Rotation{Out: path + ".new"}))
			c.refused(errOf(open(t, settings).CheckKey(c.ctx)), api.CodeKeyRefused, "run that again")
		},
	} {
		old, text := must(keyring.Load(settings)), must(os.ReadFile(path))
		cut(old)
		must(open(t, settings).RotateKey(c.ctx, registry.Rotation{}))
		c.equal("the old key, kept", must(os.ReadFile(path+".old-"+old.Fingerprint())), text)
		c.equal("owner", must(open(t, settings).PatientID(c.ctx, api.KindCPF, cpf1)), id)
	}
}
