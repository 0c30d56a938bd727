package phrase

import "testing"

func TestPrintable(t *testing.T) {
	if got, want := Printable("a\x1b]0;x\a\r\n\tção\u009b\u202e 字"), `a\x1b]0;x\a ção\u009b\u202e 字`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
