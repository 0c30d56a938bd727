package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/skills/e2e/harness"
)

func importSheet(t testing.TB, user *harness.User, sheet string) {
	path := filepath.Join(t.TempDir(), "patients.csv")
	if err := os.WriteFile(path, []byte(sheet), 0o600); err != nil {
		t.Fatal(err)
	}
	user.Must("sigilo-mcp", "call", "import_patients", fmt.Sprintf(`{"path":%q}`, path))
}

func TestGuessingIsStoppedNamesNobodyAndIsAudited(t *testing.T) {
	eachOperator(t, func(t *testing.T, operator *harness.User) {
		const known, allowance = 5, 1500
		r := startReplica(operator)
		cpfs := r.generate(t, api.KindCPF, 2*allowance)
		importSheet(t, operator, patientSheet(slices.Concat(cpfs[:known], cpfs[allowance:][:known])))
		guesser := r.User("guesser", api.ScopeRead)
		operator.Must("sigilod", "token", "limit", "guesser", fmt.Sprint(allowance))

		out := guesser.Run("Nome;CPF\nGuess;"+strings.Join(cpfs, "\nGuess;"), "sigilo", "patients", "check", "-")
		if out.Code != 4 || !strings.Contains(out.Stderr, "allowance") || strings.Count(out.Stdout, "line ") > known || strings.Contains(out.Stdout, "pat_") {
			t.Errorf("got %+v", out)
		}
		audit := operator.Must("sigilo", "audit", "--reads", "--json")
		if strings.Count(audit, `"guesser","operation":"check_import","patient_id":"pat_`) != known || strings.Count(audit, `"refused":true`) != 1 {
			t.Errorf("the audit:\n%s", audit)
		}
		if audit := operator.Must("sigilo", "audit", "--reads"); !strings.Contains(audit, "\tguesser\tcheck_import\trefused\n") {
			t.Errorf("the audit, in plain text:\n%s", audit)
		}
	})
}

func TestOurCSVImportsWhole(t *testing.T) {
	t.Parallel()
	from, to := harness.Embedded(t), harness.Embedded(t)
	cnss := strings.Fields(from.Must("sigilo", "generate", "cns", "-n", "8", "--seed", "export"))
	for i, name := range []string{`=Ana; @Lima, "Aninha"`, "'-Bia", "Na", "#Cid | Reis"} {
		for _, cns := range cnss[2*i:][:2] {
			from.Must("sigilo-mcp", "call", "register_patient", fmt.Sprintf(`{"name":%q,"birth_date":"1900-01-01","cns":%q}`, name, cns))
		}
	}
	from.Must("sigilo-mcp", "call", "register_patient", fulano)
	importSheet(t, to, from.Must("sigilo", "patients", "list", "--csv", "--reveal"))
	records := func(user *harness.User) string {
		return regexp.MustCompile(`pat_\w+`).ReplaceAllString(user.Must("sigilo", "patients", "list", "--json", "--reveal"), "")
	}
	if got, want := records(to), records(from); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
