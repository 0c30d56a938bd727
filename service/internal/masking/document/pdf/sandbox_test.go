//go:build !race

// The race detector makes the interpreter some 30 times slower to start.

package pdf

import (
	"bytes"
	"testing"
)

func TestInterpreterGivesWhatTheCompilerDoes(t *testing.T) {
	file := sample{content: lines("CPF " + cpf)}.bytes()
	pagesSoFar.Store(pagesToInterpret - 1)
	first, _ := mask(t, file)
	if interpreted.pool == nil {
		t.Error("one of the first pages was not interpreted")
	}
	if second, _ := mask(t, file); !bytes.Equal(first, second) {
		t.Error("the masked files differ")
	}
	if interpreted.pool != nil {
		t.Error("the interpreter is kept after the engine was compiled")
	}
}
