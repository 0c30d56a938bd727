package object

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// Write returns a PDF of a catalog and all that it leads to. A Stream must be the
// value of a Ref. Strings are written in hexadecimal, so none can be taken for syntax.
func Write(catalog Dict) []byte {
	w := &writer{out: []byte("%PDF-1.7\n%\xE2\xE3\xCF\xD3\n"), numbers: map[*Ref]int{}}
	w.number(&Ref{catalog})
	table := []byte("0000000000 65535 f \n")
	for i := 0; i < len(w.objects); i++ { // which grows on the way
		table = fmt.Appendf(table, "%010d 00000 n \n", len(w.out))
		w.printf("%d 0 obj\n", i+1)
		w.value(w.objects[i].Value)
		w.printf("\nendobj\n")
	}
	w.printf("xref\n0 %[1]d\n%[2]strailer\n<</Root 1 0 R /Size %[1]d>>\nstartxref\n%[3]d\n%%%%EOF\n", len(w.objects)+1, table, len(w.out))
	return w.out
}

// Catalog returns the catalog of a file with these pages, and makes it their parent.
func Catalog(pages []*Ref) Dict {
	tree, kids := &Ref{}, Array{}
	for _, page := range pages {
		As[Dict](page)["Type"], As[Dict](page)["Parent"] = Name("Page"), tree
		kids = append(kids, page)
	}
	tree.Value = Dict{"Type": Name("Pages"), "Kids": kids, "Count": float64(len(kids))}
	return Dict{"Type": Name("Catalog"), "Pages": tree}
}

type writer struct {
	out     []byte
	objects []*Ref
	numbers map[*Ref]int
}

func (w *writer) printf(format string, args ...any) { w.out = fmt.Appendf(w.out, format, args...) }

func (w *writer) number(ref *Ref) int {
	if w.numbers[ref] == 0 {
		w.objects = append(w.objects, ref)
		w.numbers[ref] = len(w.objects)
	}
	return w.numbers[ref]
}

func (w *writer) value(v Value) {
	switch v := v.(type) {
	case bool:
		w.printf("%t ", v)
	case float64:
		w.out = append(strconv.AppendFloat(w.out, v, 'f', -1, 64), ' ')
	case String:
		w.printf("<%x>", string(v))
	case Name:
		w.name(v)
	case *Ref:
		w.printf("%d 0 R ", w.number(v))
	case Array:
		w.printf("[")
		for _, item := range v {
			w.value(item)
		}
		w.printf("]")
	case Dict:
		w.printf("<<")
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if v[key] != nil { // the same as no entry, but not to every reader
				w.name(key)
				w.value(v[key])
			}
		}
		w.printf(">>")
	case *Stream:
		dict := Dict{}
		maps.Copy(dict, v.Dict)
		dict["Length"] = float64(len(v.Data))
		w.value(dict)
		w.out = append(append(append(w.out, "\nstream\n"...), v.Data...), "\nendstream"...)
	default:
		w.printf("null ")
	}
}

func (w *writer) name(name Name) {
	w.out = append(w.out, '/')
	for _, b := range []byte(name) {
		if isRegular(b) && b != '#' && '!' <= b && b <= '~' {
			w.out = append(w.out, b)
		} else {
			w.printf("#%02x", b)
		}
	}
	w.out = append(w.out, ' ')
}
