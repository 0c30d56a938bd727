package pdf

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"

	"example.com/sigilo.git/service/internal/masking/document/pdf/object"
)

const (
	maxCharacters = 50_000 // on a page
	dotsPerInch   = 150
	maxPixels     = 9_000_000 // an A2 sheet; a larger one is drawn coarser
)

// An engine is an instance of PDFium with one file open. Once it is stopped or a
// call fails, further calls do nothing, and err says why.
type engine struct {
	pdfium.Pdfium
	sandbox  *sandbox
	ctx      context.Context
	stop     context.CancelCauseFunc
	document references.FPDF_DOCUMENT
}

func startEngine(ctx context.Context, file []byte, pages int) (*engine, error) {
	e := &engine{sandbox: chooseSandbox(pages, len(file))}
	e.ctx, e.stop = context.WithCancelCause(ctx)
	heap, err := newHeap(ctx, e.stop)
	if err != nil {
		return nil, err
	}
	if e.Pdfium, err = e.sandbox.newInstance(e.ctx, heap); err != nil {
		return nil, fmt.Errorf("starting the PDF engine: %w", err)
	}
	e.document = call(e, e.OpenDocument, requests.OpenDocument{File: &file}).Document
	return e, nil
}

func (e *engine) close() {
	e.stop(nil)
	e.sandbox.release(e.Pdfium)
}

func (e *engine) err() error { return context.Cause(e.ctx) }

func call[Request, Response any](e *engine, method func(*Request) (*Response, error), request Request) (_ Response) {
	if e.ctx.Err() != nil {
		return
	}
	response, err := method(&request)
	if err != nil {
		e.stop(object.Damaged()) // unless there is an earlier cause
		return
	}
	return *response
}

func (e *engine) page(p *page) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: e.document, Index: p.number - 1}}
}

// readPage returns all the text of a page, shown or not. Where the ink of each glyph
// is takes as long to ask as all the rest, and only masking needs it.
func (e *engine) readPage(p *page, withInk bool) (glyphs []*glyph, err error) {
	if len(object.List(p.dict["Annots"])) > 0 {
		e.flatten(p)
	}
	text := call(e, e.FPDFText_LoadPage, requests.FPDFText_LoadPage{Page: e.page(p)}).TextPage
	count := call(e, e.FPDFText_CountChars, requests.FPDFText_CountChars{TextPage: text}).Count
	if count > maxCharacters {
		e.stop(object.TooLarge(maxCharacters, "characters on a page"))
	}
	afterSpace := false
	for i := 0; i < count && e.err() == nil; i++ {
		letter, known := e.letter(text, i)
		if known && (unicode.IsSpace(letter) || unicode.Is(unicode.Cf, letter)) {
			afterSpace = afterSpace || unicode.IsSpace(letter) && !call(e, e.FPDFText_IsGenerated, requests.FPDFText_IsGenerated{TextPage: text, Index: i}).IsGenerated
			continue
		}
		if known && utf16.IsSurrogate(letter) && i+1 < count {
			i++
			low, _ := e.letter(text, i)
			letter = utf16.DecodeRune(letter, low)
		}
		g := e.glyph(text, i)
		g.text, g.unknown = string(letter), !known || !unicode.IsGraphic(letter) || letter == unicode.ReplacementChar
		g.afterSpace, afterSpace = afterSpace, false
		if withInk {
			ink := call(e, e.FPDFText_GetCharBox, requests.FPDFText_GetCharBox{TextPage: text, Index: i})
			g.ink = box{ink.Left, ink.Bottom, ink.Right, ink.Top}
		}
		if last := len(glyphs) - 1; last >= 0 && g.origin == glyphs[last].origin && g.width == glyphs[last].width { // a ligature
			previous := glyphs[last]
			previous.text, previous.unknown, previous.ink = previous.text+g.text, previous.unknown || g.unknown, previous.ink.union(g.ink)
		} else {
			g.index, glyphs = len(glyphs), append(glyphs, g)
		}
	}
	call(e, e.FPDFText_ClosePage, requests.FPDFText_ClosePage{TextPage: text})
	return glyphs, e.err()
}

// flatten makes what the annotations show a part of the page, where it is read and
// drawn like the rest.
func (e *engine) flatten(p *page) {
	e.draw(p, 1, 1, enums.FPDF_RENDER_FLAG_ANNOT) // gives an appearance to those that have none
	flattened := call(e, e.FPDFPage_Flatten, requests.FPDFPage_Flatten{Page: e.page(p), Usage: requests.FPDFPage_FlattenUsageNormalDisplay})
	if flattened.Result == responses.FPDFPage_FlattenResultFail {
		e.stop(object.Damaged())
	}
}

// letter returns a character, or its code in the font if the font does not say what it is.
func (e *engine) letter(text references.FPDF_TEXTPAGE, i int) (letter rune, known bool) {
	letter = rune(call(e, e.FPDFText_GetUnicode, requests.FPDFText_GetUnicode{TextPage: text, Index: i}).Unicode)
	const softHyphen = 0xAD
	if letter == softHyphen || letter < ' ' && call(e, e.FPDFText_IsHyphen, requests.FPDFText_IsHyphen{TextPage: text, Index: i}).IsHyphen {
		return '-', true
	}
	return letter, !call(e, e.FPDFText_HasUnicodeMapError, requests.FPDFText_HasUnicodeMapError{TextPage: text, Index: i}).HasUnicodeMapError
}

func (e *engine) glyph(text references.FPDF_TEXTPAGE, i int) *glyph {
	origin := call(e, e.FPDFText_GetCharOrigin, requests.FPDFText_GetCharOrigin{TextPage: text, Index: i})
	matrix := call(e, e.FPDFText_GetMatrix, requests.FPDFText_GetMatrix{TextPage: text, Index: i}).Matrix
	body := call(e, e.FPDFText_GetLooseCharBox, requests.FPDFText_GetLooseCharBox{TextPage: text, Index: i}).Rect
	return newGlyph(point{origin.X, origin.Y}, point{float64(matrix.A), float64(matrix.B)},
		box{float64(body.Left), float64(body.Bottom), float64(body.Right), float64(body.Top)})
}

func (e *engine) render(p *page) (*canvas, error) {
	bounds := boundsOf(p.dict)
	scale := min(dotsPerInch/72.0, math.Sqrt(maxPixels/bounds.area()), math.MaxInt16/max(bounds.width(), bounds.height()))
	picture := e.draw(p, int(math.Ceil(bounds.width()*scale)), int(math.Ceil(bounds.height()*scale)), 0)
	return &canvas{picture, bounds}, e.err()
}

func (e *engine) draw(p *page, width, height int, flags enums.FPDF_RENDER_FLAG) *image.RGBA {
	const white = 0xFFFFFFFF
	bitmap := call(e, e.FPDFBitmap_Create, requests.FPDFBitmap_Create{Width: width, Height: height, Alpha: 1}).Bitmap
	call(e, e.FPDFBitmap_FillRect, requests.FPDFBitmap_FillRect{Bitmap: bitmap, Width: width, Height: height, Color: white})
	call(e, e.FPDF_RenderPageBitmap, requests.FPDF_RenderPageBitmap{
		Bitmap: bitmap, Page: e.page(p), SizeX: width, SizeY: height, Flags: flags | enums.FPDF_RENDER_FLAG_REVERSE_BYTE_ORDER,
	})
	pixels := slices.Clone(call(e, e.FPDFBitmap_GetBuffer, requests.FPDFBitmap_GetBuffer{Bitmap: bitmap}).Buffer)
	call(e, e.FPDFBitmap_Destroy, requests.FPDFBitmap_Destroy{Bitmap: bitmap})
	if len(pixels) != 4*width*height {
		e.stop(object.Damaged())
	}
	return &image.RGBA{Pix: pixels, Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}
}
