package e2e

import (
	"testing"

	"example.com/sigilo.git/skills/e2e/harness"
)

func TestScripts(t *testing.T) { harness.Scripts(t, "testdata/script") }
