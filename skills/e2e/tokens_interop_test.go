//go:build interop

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestInteropTheReleasesTokensKeepTheirRights(t *testing.T) {
	bin := filepath.Join(buildRelease(t), "bin")
	for name, newOperator := range operators {
		t.Run(name, func(t *testing.T) {
			operator := newOperator(t).With("SIGILO_ALLOWANCE=1")
			create := func(name string) string {
				return "SIGILO_TOKEN=" + strings.TrimSpace(operator.From(bin).Must("sigilod", "token", "create", "--name", name, "--scopes", "read"))
			}
			live, revoked := create("live"), create("revoked")
			operator.From(bin).Must("sigilod", "token", "revoke", "revoked")
			operator.From(bin).Must("sigilo-mcp", "call", "register_patient", fulano)

			user := operator.With("SIGILO_URL=" + operator.Serve().URL)
			want := func(what, token string, code int) {
				t.Helper()
				if r := user.With(token).Run("", "sigilo", "patients", "list", "--cpf", "529.982.247-25"); r.Code != code {
					t.Errorf("%s: %+v", what, r)
				}
			}
			want("revoked", revoked, 4)
			want("live", live, 0)
			want("with no allowance", live, 0)
			operator.Must("sigilod", "token", "limit", "live", "1")
			want("within a new one", live, 0)
			want("past it", live, 4)
		})
	}
}
