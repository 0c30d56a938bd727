package prose

import (
	"iter"
	"strings"
)

// An inflection gives the forms of the regular words that have one ending.
type inflection struct {
	ending string
	forms  []string
}

// The first ending that fits is used. A form that is no word does no harm.
var (
	declensions = []inflection{
		{"ao", []string{"oes", "aos"}},
		{"o", []string{"os", "a", "as"}},
		{"or", []string{"ores", "ora", "oras"}},
		{"r", []string{"res"}},
		{"z", []string{"zes"}},
		{"il", []string{"is", "eis"}},
		{"l", []string{"is"}},
		{"m", []string{"ns"}},
		{"", []string{"s"}},
	}
	conjugations = []inflection{
		{"ar", strings.Fields("o a am amos ei ou aram ava avam e em ara arao aria asse ado ada ados adas ando")},
		{"er", strings.Fields("o e em emos i eu eram ia iam a am era erao eria esse ido ida idos idas endo")},
		{"ir", strings.Fields("o e em imos i iu iram ia iam a am ira irao iria isse ido ida idos idas indo")},
	}
)

// forms yields a noun's plural and feminine, or a verb's common forms, so that a
// list needs each word only once.
func forms(text string, tags tag) iter.Seq[string] {
	inflections := declensions
	if tags&verb != 0 {
		inflections = conjugations
	}
	return func(yield func(string) bool) {
		for _, in := range inflections {
			stem, fits := strings.CutSuffix(text, in.ending)
			if !fits {
				continue
			}
			for _, form := range in.forms {
				if !yield(stem + form) {
					break
				}
			}
			return
		}
	}
}
