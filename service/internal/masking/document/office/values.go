package office

import (
	"bytes"
	"strconv"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/document/field"
	"example.com/sigilo.git/service/internal/masking/find"
)

// This file is about the values outside running text and cells. Office refuses a
// file in which a number, a name or a link has become something else, so each
// gets a replacement of its own type.

func (p *part) endAttribute() {
	p.noteAttribute()
	element, text := p.element(), p.other.Text()
	if p.clearCopy() || len(text) < len("7E+14") && p.job.Plan.Wanted() == 0 {
		p.other.Discard()
		return
	}
	p.other.Spell, p.other.Named, p.other.Ignore = nil, 0, 0
	if !isTyped(element, p.attr) {
		p.other.Ignore = ident.Personal
	}
	switch attr := p.attr; {
	case isLayout(attr), attr == "formatCode" && isPattern(text):
		p.other.Discard()
	case attr == "author", attr == "userName", attr == "initials", attr == "userId", element == "person" && attr == "displayName":
		p.other.Named = p.job.Plan.Wanted() & ident.Name
	case attr == "v" && element == "d", attr == "minDate", attr == "maxDate":
		p.other.Spell, p.other.Named = p.pivotDate, p.job.Plan.Wanted()&ident.Date
	case isName(element, attr):
		p.other.Spell = p.standIn
	case attr == "v" && p.above(1) == "sharedItems":
		p.other.Spell, p.other.Named = p.pivotItem, p.cached(text)
	case attr == "v" && element == "n", attr == "minValue", attr == "maxValue":
		p.other.Spell, p.other.Named = zero, p.cached(text)
	case attr == "v", element == "filter", element == "customFilter":
		p.other.Named = p.cached(text)
	case isNumber(text) && !isCaption(element, attr):
		p.other.Discard() // a size, a position or an id
	}
	if p.other.End() > 0 && element == "tableColumn" && p.attr == "name" && p.job.Placeholder != nil {
		if p.maskedHeaders++; p.maskedHeaders > 1 {
			p.in.Fail(api.Errorf(api.CodeUnreadable,
				"an Excel table has identifiers as its column names, which must stay distinct; convert the table to a range"))
		}
	}
}

// noteAttribute takes what an attribute says about the text around it.
func (p *part) noteAttribute() {
	switch element, value := p.element(), p.attrValue; {
	case p.attr == "space":
		p.keepsSpaces = true
	case p.attr == "ref" && (element == "comment" || element == "threadedComment" || element == "hyperlink"):
		p.anchor = p.job.SafeName(string(value))
	case p.attr == "name" && element == "property":
		p.named, p.fieldTitle = p.job.Names.Role(value).Kinds, p.job.Plan.WithoutRules().Lookup(value)
	case p.attr == "name" && element == "cacheField":
		p.named, p.fieldTitle = p.job.Names.Role(value).Kinds, p.job.Plan.WithoutRules().Lookup(value)
		p.fields, p.definesFields = append(p.fields, p.named), true
	case p.attr == "val" && element == "gridSpan" && len(p.tables) > 0:
		span, _ := strconv.Atoi(string(value))
		p.tables[len(p.tables)-1].span = min(span, maxColumns)
	}
}

// endOther ends the text of the element that is the given number of levels out.
func (p *part) endOther(level int) {
	text := p.other.Text()
	if len(text) == 0 {
		return
	}
	p.other.Spell, p.other.Named, p.other.Ignore = nil, p.cached(text), 0
	switch p.above(level) {
	case "creator", "lastModifiedBy", "author", "Manager":
		p.other.Named = p.job.Plan.Wanted() & ident.Name
	case "created", "modified", "lastPrinted", "filetime", "date", "AppVersion", "Application", "Template", "tableStyleId":
		p.other.Ignore = ident.Personal // the file's own, which must keep their types
	case "Anchor", "posOffset":
		p.other.Discard()
	case "formatCode":
		if isPattern(text) {
			p.other.Discard()
		}
	case "v", "i8", "ui8", "r8", "decimal":
		if isNumber(text) && p.above(level+2) != "strCache" {
			p.other.Spell = zero
		}
	}
	p.other.End()
}

// cached returns the kinds that a copy of a cell's value is named for.
func (p *part) cached(text []byte) ident.Kinds {
	kinds := p.byColumn[string(bytes.TrimLeft(text, "0"))]
	if field.Plausible(text) {
		kinds |= p.named
	}
	return kinds | p.fieldTitle.Named(text)
}

func zero(dst, _ []byte, _ find.Match) ([]byte, error) { return append(dst, '0'), nil }

// pivotItem keeps the items of a pivot field distinct, as Excel demands.
func (p *part) pivotItem(dst, text []byte, m find.Match) ([]byte, error) {
	p.serial++
	if p.element() == "n" {
		return strconv.AppendInt(dst, int64(-p.serial), 10), nil
	}
	dst, err := p.job.Placeholder(dst, text, m)
	return append(dst, " #"+strconv.Itoa(p.serial)...), err
}

// pivotDate is pivotItem for dates, which must stay dates.
func (p *part) pivotDate(dst, _ []byte, _ find.Match) ([]byte, error) {
	p.serial++
	return time.Date(1900, time.March, p.serial, 0, 0, 0, 0, time.UTC).AppendFormat(dst, "2006-01-02T15:04:05"), nil
}

func isNumber(text []byte) bool {
	_, err := strconv.ParseFloat(string(text), 64)
	return err == nil
}

// isLayout lists the attributes that hold rows of coordinates, or hashes.
func isLayout(attr string) bool {
	switch attr {
	case "path", "wrapcoords", "coordsize", "coordorigin", "points", "adj", "eqn", "fmla", "style",
		"textboxrect", "connectlocs", "gfxdata", "hashValue", "saltValue", "hash", "salt":
		return true
	}
	return false
}

// isName lists the attributes that name something, or refer to it by name.
func isName(element, attr string) bool {
	switch attr {
	case "Target", "PartName", "location", "anchor", "sheet", "displayName", "href", "formula":
		return element != "person"
	case "name":
		return element == "sheet" || element == "definedName" || element == "table" ||
			element == "bookmarkStart" || element == "worksheetSource"
	}
	return element == "sheetName"
}

// isCaption lists the attributes in which a bare number is something a user typed.
func isCaption(element, attr string) bool {
	switch attr {
	case "name", "descr", "title", "alt", "author", "initials", "userId", "userName", "displayName", "display", "displayText",
		"tooltip", "text", "string", "value", "caption", "prompt", "promptTitle", "error", "errorTitle", "comment", "n":
		return true
	case "val":
		return element == "docVar" || element == "alias" || element == "tag" || element == "default" || element == "listEntry"
	}
	return false
}

// isTyped lists the attributes that may hold what a user typed. In the others, what
// looks like a name is a font's or a style's, and a date must stay one.
func isTyped(element, attr string) bool {
	switch attr {
	case "name":
		return isName(element, attr) || element == "tableColumn" || element == "cacheField" || element == "cNvPr" || element == "docPr"
	case "PartName":
		return false
	case "v", "minDate", "maxDate":
		return true
	}
	return isName(element, attr) || isCaption(element, attr) || element == "filter" || element == "customFilter"
}
