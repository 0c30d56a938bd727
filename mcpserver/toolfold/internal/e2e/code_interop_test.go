//go:build interop

package e2e

import "testing"

func TestInteropScriptOverFiles(t *testing.T) {
	if oneByOne, scripted := summariseFiles(t); scripted*20 > oneByOne {
		t.Errorf("the script cost %d tokens, over 5%% of %d", scripted, oneByOne)
	}
}
