package roster

import (
	"fmt"
	"strings"
	"testing"
)

func TestDBF(t *testing.T) {
	field := func(name string, kind, width byte) string {
		return name + strings.Repeat("\x00", 11-len(name)) + fmt.Sprintf("%c\x00\x00\x00\x00%c", kind, width) + strings.Repeat("\x00", 15)
	}
	// Three records of 36 bytes, after a header of 161, in code page 850.
	file := "\x03\x7E\x0C\x15\x03\x00\x00\x00\xA1\x00\x24\x00" + strings.Repeat("\x00", 17) + "\x02\x00\x00" +
		field("NM_PACIENT", 'C', 10) + field("NM_MAE_PAC", 'C', 6) + field("DT_NASC", 'D', 8) + field("NU_CPF", 'N', 11) + "\r" +
		" JO\xC7O LIMA ANA   1980022952998224725" +
		"*APAGADO   ANA   1980022912345678909" +
		" BIA       ANA             123456797\x1A"
	expect(t, file, "", "2|JOÃO LIMA|1980-02-29|52998224725|", "4|BIA||00123456797|")
}
