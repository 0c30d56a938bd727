package calendar

import (
	"strings"
	"testing"
	"time"
)

func TestDates(t *testing.T) {
	dates := Calendar{Today: time.Date(2026, time.June, 1, 0, 0, 0, 0, time.UTC)}
	faults := map[Fault]string{NotADate: "no date", MonthComesFirst: "month first", CenturyInDoubt: "century"}
	for want, cells := range map[string]string{
		"1980-02-29": "29/02/1980|29.2.1980|29-02-80|29 02 1980|1980-02-29|1980/2/29|19800229|29021980|29021980.0|29280|29280,75|" +
			"1980-02-29 00:00:00|1980-02-29T23:30:00.000-03:00|29/02/1980 3:04 PM|29/02/1980 às 06:10|29 de fevereiro de 1980|29-fev-80|" +
			"29FEB1980:00:00:00|Feb 29th, 1980|1980-Feb-29",
		"2003-03-01":  "01/03/2003|1032003|1º de março de 2003|1/3/03",
		"1930-05-01":  "01/05/30",
		"":            "01/01/1900|30/12/1899|0001-01-01",
		"century":     "05/11/19",
		"month first": "2/29/1980|02291980|12/31/80",
		"no date": "29/02/1981|31/04/1980|13/13/1980|1980|45|02/1980|fev/1980|290280|1/2/198|1/2/19800|ontem|1980-29-02|" +
			"52998224725|1/2/3/1980|99999999999999999999/1/1980",
	} {
		for cell := range strings.SplitSeq(cells, "|") {
			if got := dates.Read(cell); got.ISO+faults[got.Fault] != want {
				t.Errorf("%q: got %+v, want %q", cell, got, want)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("29FEB1980:00:00:00")
	f.Fuzz(func(t *testing.T, cell string) {
		d := Calendar{Today: time.Date(2026, time.June, 1, 0, 0, 0, 0, time.UTC)}.Read(cell)
		if _, err := time.Parse(time.DateOnly, d.ISO); d.ISO != "" && (err != nil || d.Fault != 0 || d.Year != d.ISO[:4]) {
			t.Errorf("%q gave %+v", cell, d)
		}
	})
}
