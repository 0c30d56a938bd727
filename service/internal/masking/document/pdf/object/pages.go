package object

// MaxPages is the most pages that a file may have.
const MaxPages = 1000

// Pages returns the file's pages in order. Each is given what it inherits, so that
// its own dictionary says everything.
func (f *File) Pages() ([]*Ref, error) {
	var pages []*Ref
	seen := map[*Ref]bool{}
	var walk func(node Value, parent Dict, depth int) error
	walk = func(node Value, parent Dict, depth int) error {
		ref, _ := node.(*Ref)
		dict := As[Dict](node)
		if ref == nil || dict == nil || seen[ref] || depth > maxNesting {
			return Damaged()
		}
		seen[ref] = true
		for _, key := range []Name{"Resources", "MediaBox", "CropBox", "Rotate"} {
			if Resolve(dict[key]) == nil && parent[key] != nil {
				dict[key] = parent[key]
			}
		}
		if dict["Kids"] == nil {
			if pages = append(pages, ref); len(pages) > MaxPages {
				return TooLarge(MaxPages, "pages")
			}
		}
		for _, kid := range List(dict["Kids"]) {
			if err := walk(kid, dict, depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	if err := walk(f.Trailer.Sub("Root")["Pages"], nil, 0); err != nil {
		return nil, err
	}
	if len(pages) == 0 {
		return nil, Damaged()
	}
	return pages, nil
}
