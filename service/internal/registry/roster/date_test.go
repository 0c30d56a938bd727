package roster

import (
	"strings"
	"testing"
)

func TestAMonthFirstFileIsNotMisread(t *testing.T) {
	file := func(dates ...string) string {
		return "Nome;CPF;DOB\nAna;52998224725;" + strings.Join(dates, "\nAna;52998224725;")
	}
	expect(t, file("11/5/2019", "5/5/2019", "2019-11-05", "2/29/1980"), "",
		"2!"+rejectOrder, "3|Ana|2019-05-05|52998224725|", "4|Ana|2019-11-05|52998224725|", "5!"+rejectMonthFirst)
	// One slip in a file that is day first casts no doubt on the rest.
	expect(t, file("05/11/2019", "02/29/1980", "29/02/1980"), "",
		"2|Ana|2019-11-05|52998224725|", "3!"+rejectMonthFirst, "4|Ana|1980-02-29|52998224725|")
}
