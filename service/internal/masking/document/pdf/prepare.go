package pdf

import (
	"bytes"
	"slices"

	"example.com/sigilo.git/service/internal/masking/document/pdf/object"
)

// forEngine returns the pages as a file of their own, so that the engine reads the
// very objects that were surveyed, even if the original's index says otherwise. It
// changes those objects, so it comes after [document.listParts].
func (d *document) forEngine() []byte {
	var refs []*object.Ref
	for _, p := range d.pages {
		if p.artwork.longActualText {
			d.removeActualText(p)
		}
		d.removeBlankAppearances(p)
		p.ref.Value = object.Dict{ // with no rotation: the masked page is given that
			"MediaBox": boundsOf(p.dict).rectangle(), "Group": p.dict["Group"],
			"Resources": p.dict["Resources"], "Contents": p.dict["Contents"], "Annots": shownAnnotations(p.dict),
		}
		refs = append(refs, p.ref)
	}
	root, catalog := d.file.Trailer.Sub("Root"), object.Catalog(refs)
	catalog["OCProperties"] = root["OCProperties"] // which layers are hidden
	if form := root.Sub("AcroForm"); form != nil {
		form["NeedAppearances"] = true
		catalog["AcroForm"] = form
	}
	return object.Write(catalog)
}

// shownAnnotations also leaves out one whose state has no appearance, for the engine
// would pick another, which was not surveyed.
func shownAnnotations(page object.Dict) object.Array {
	return slices.DeleteFunc(slices.Clone(object.List(page["Annots"])), func(v object.Value) bool {
		annotation := object.As[object.Dict](v)
		return annotation == nil || !isShown(annotation) || annotation["AP"] != nil && appearanceOf(annotation) == nil
	})
}

// removeBlankAppearances makes the engine draw the values of fields whose writer
// left that to the viewer, as LibreOffice does.
func (d *document) removeBlankAppearances(p *page) {
	for _, item := range object.List(p.dict["Annots"]) {
		widget := object.As[object.Dict](item)
		if form := appearanceOf(widget); form != nil && object.As[object.String](fieldOf(widget)["V"]) != "" {
			if content, _ := d.file.Unpack(form); !bytes.Contains(content, []byte("BT")) && !bytes.Contains(content, []byte("Do")) { // remembered from the survey
				delete(widget, "AP")
			}
		}
	}
}

// removeActualText makes the engine give the text that a page draws. It would give
// what the page says that text stands for, which need not be the same.
func (d *document) removeActualText(p *page) {
	dicts := []object.Dict{p.dict}
	for s := range p.artwork.streams {
		if s.Name("Subtype") == "Image" {
			continue
		}
		content, _ := d.file.Unpack(s) // remembered from the survey
		s.Data = bytes.ReplaceAll(content, []byte("/ActualText"), []byte("/Alt"))
		delete(s.Dict, "Filter")
		dicts = append(dicts, s.Dict)
	}
	for _, dict := range dicts {
		for _, properties := range dict.Sub("Resources").Sub("Properties") {
			delete(object.As[object.Dict](properties), "ActualText")
		}
	}
}
