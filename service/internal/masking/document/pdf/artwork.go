package pdf

import (
	"maps"
	"math"
	"slices"

	"example.com/sigilo.git/service/internal/masking/document/pdf/object"
)

const (
	// maxContent is for one page. A form counts each time that it is drawn.
	maxContent   = 16 << 20
	costOfForm   = 256
	maxFormDepth = 20
	maxSaved     = 100_000 // pens
)

// The artwork of a page is what its content draws, as far as that can be told
// without decoding a font.
type artwork struct {
	pictures     int
	pictureShare float64 // of the page's area
	outlines     int     // shapes that could be letters
	// Text is counted in bytes. It is hidden if it is invisible, or under a large picture.
	shownText, hiddenText int
	// Of that, some may be in fonts that give their codes no meaning.
	unmappedText  int
	unmappedCodes map[byte]bool
	// sizelessText is set if some is squeezed to nothing, for the engine passes over that.
	sizelessText bool
	// longActualText is set if more than a ligature is declared to stand for other text.
	longActualText bool
	notes          []byte                  // in the content, but not drawn: tags and comments
	streams        map[*object.Stream]bool // its content, forms and pictures
}

// A surveyor follows a page's content.
type surveyor struct {
	artwork
	file *object.File
	cost int
}

// A pen is the part of the graphics state that matters here.
type pen struct {
	resources object.Dict
	scale     float64 // of areas, with the page as 1
	depth     int
	// The scales of text, which multiply that.
	fontSize, stretch, textScale float64
	invisible                    bool
	unmapped                     bool
	transparent                  bool
	asPaint                      bool // within a pattern or a soft mask, whose text the engine does not give
}

func newSurveyor(file *object.File) *surveyor {
	return &surveyor{file: file, artwork: artwork{streams: map[*object.Stream]bool{}, unmappedCodes: map[byte]bool{}}}
}

func survey(file *object.File, page object.Dict) (artwork, error) {
	s := newSurveyor(file)
	start := pen{resources: page.Sub("Resources"), scale: 1 / boundsOf(page).area(), fontSize: 1, stretch: 1, textScale: 1}
	var content []byte
	for _, item := range contentsOf(page) {
		data, err := s.unpack(object.As[*object.Stream](item))
		if err != nil {
			return artwork{}, err
		}
		content = append(append(content, data...), '\n')
	}
	if err := s.follow(content, start); err != nil {
		return artwork{}, err
	}
	for _, annotation := range object.List(page["Annots"]) {
		if form := appearanceOf(object.As[object.Dict](annotation)); form != nil {
			fitted := start
			fitted.scale *= boxOf(object.As[object.Dict](annotation)["Rect"], box{}).area() / boxOf(form.Dict["BBox"], letterSize).area()
			if err := s.followForm(form, fitted); err != nil {
				return artwork{}, err
			}
		}
	}
	return s.artwork, nil
}

// contentsOf keeps a reference to a missing object, which is damage and not a blank page.
func contentsOf(page object.Dict) object.Array {
	if ref, ok := page["Contents"].(*object.Ref); ok && ref.Value == nil {
		return object.Array{ref}
	}
	return object.List(page["Contents"])
}

// appearanceOf returns what an annotation shows, or nil.
func appearanceOf(annotation object.Dict) *object.Stream {
	if !isShown(annotation) {
		return nil
	}
	normal := annotation.Sub("AP")["N"]
	if states := object.As[object.Dict](normal); states != nil {
		normal = states[annotation.Name("AS")]
	}
	return object.As[*object.Stream](normal)
}

func isShown(annotation object.Dict) bool {
	const invisible, hidden, noView = 1, 2, 32
	return int(object.As[float64](annotation["F"]))&(invisible|hidden|noView) == 0 && annotation.Name("Subtype") != "Popup"
}

func (s *surveyor) unpack(content *object.Stream) ([]byte, error) {
	if content == nil {
		return nil, object.Damaged()
	}
	s.streams[content] = true
	data, err := s.file.Unpack(content)
	if s.cost += len(data) + costOfForm; s.cost > maxContent {
		return nil, object.TooLarge(maxContent>>20, "MB of drawing on a page")
	}
	return data, err
}

func (s *surveyor) followForm(form *object.Stream, p pen) error {
	if p.depth++; p.depth > maxFormDepth {
		return object.TooLarge(maxFormDepth, "forms inside each other")
	}
	content, err := s.unpack(form)
	if err != nil {
		return err
	}
	if own := form.Sub("Resources"); own != nil {
		p.resources = own
	}
	p.scale *= areaScale(form.Dict["Matrix"])
	return s.follow(content, p)
}

func (s *surveyor) follow(content []byte, p pen) error {
	var (
		operands object.Array
		saved    []pen
		path     outline
		spans    []int // for each open span, the text so far if it has ActualText, or else -1
	)
	parser := object.NewParser(content)
	for parser.More() {
		next := parser.Next()
		operator, ok := next.(object.Keyword)
		if !ok {
			operands = append(operands[max(0, len(operands)-5):], next) // no operator of interest has over six
			continue
		}
		switch operator {
		case "q":
			if saved = append(saved, p); len(saved) > maxSaved {
				return object.Damaged()
			}
		case "Q":
			if n := len(saved) - 1; n >= 0 {
				p, saved = saved[n], saved[:n]
			}
		case "m", "l", "c", "v", "y":
			if path.add(operator == "m", operands) {
				s.outlines++
			}
		case "BMC", "BDC":
			spans = append(spans, s.openSpan(lastOf(operands), p))
		case "EMC":
			spans = spans[:max(0, len(spans)-1)]
		case "Tj", "TJ", "'", `"`:
			const ligature = 4
			s.addText(lastOf(operands), p)
			if n := len(spans) - 1; n >= 0 && slices.ContainsFunc(spans[max(0, n-maxFormDepth):], func(start int) bool {
				return start >= 0 && s.shownText+s.hiddenText-start > ligature
			}) {
				s.longActualText = true
			}
		case "ID":
			parser.SkipInlineImage()
			s.addPicture(p)
		default:
			if err := s.apply(operator, operands, &p); err != nil {
				return err
			}
		}
		operands = operands[:0]
	}
	s.notes = append(s.notes, parser.Comments...)
	return parser.Err
}

// apply does what changes the pen, or draws one of its resources.
func (s *surveyor) apply(operator object.Keyword, operands object.Array, p *pen) error {
	last := lastOf(operands)
	resource := func(kind object.Name) object.Value { return p.resources.Sub(kind)[object.As[object.Name](last)] }
	switch operator {
	case "cm":
		p.scale *= areaScale(operands)
	case "BT", "Tm":
		p.textScale = areaScale(operands)
	case "Tf":
		font := p.resources.Sub("Font").Sub(object.As[object.Name](lastOf(operands[:max(0, len(operands)-1)])))
		p.fontSize, p.unmapped = object.As[float64](last), isUnmapped(font)
	case "Tz":
		p.stretch = math.Abs(object.As[float64](last)) / 100
	case "Tr":
		const invisible, clipOnly = 3, 7
		p.invisible = object.As[float64](last) == invisible || object.As[float64](last) == clipOnly
	case "gs":
		state := object.As[object.Dict](resource("ExtGState"))
		if alpha, ok := object.Resolve(state["ca"]).(float64); ok {
			p.transparent = alpha == 0
		}
		return s.followPaint(state.Sub("SMask")["G"], *p)
	case "scn", "SCN":
		return s.followPaint(resource("Pattern"), *p)
	case "Do":
		drawn := object.As[*object.Stream](resource("XObject"))
		if drawn == nil {
			return object.Damaged()
		}
		if drawn.Name("Subtype") != "Image" {
			return s.followForm(drawn, *p)
		}
		s.streams[drawn] = true
		s.addPicture(*p)
	}
	return nil
}

func (s *surveyor) followPaint(paint object.Value, p pen) error {
	if form := object.As[*object.Stream](paint); form != nil {
		p.asPaint = true
		return s.followForm(form, p)
	}
	return nil
}

func (s *surveyor) openSpan(properties object.Value, p pen) (start int) {
	var dict object.Dict
	switch properties := properties.(type) {
	case object.Name:
		dict = p.resources.Sub("Properties").Sub(properties)
	case object.Dict:
		dict = properties
		for _, key := range slices.Sorted(maps.Keys(dict)) {
			if text, ok := dict[key].(object.String); ok {
				s.notes = append(append(s.notes, text.Text()...), " | "...)
			}
		}
	}
	if dict["ActualText"] == nil {
		return -1
	}
	return s.shownText + s.hiddenText
}

func (s *surveyor) addText(text object.Value, p pen) {
	const smallest = 1e-10 // of the page's area: letters of about 0.01 points
	if p.scale*p.textScale*p.fontSize*p.fontSize*p.stretch < smallest && !p.asPaint {
		s.sizelessText = true
	}
	for _, item := range object.List(text) {
		codes := object.As[object.String](item)
		if p.unmapped {
			s.unmappedText += len(codes)
			for _, code := range []byte(codes) {
				s.unmappedCodes[code] = true
			}
		}
		size := len(codes)
		switch {
		case p.asPaint:
			s.outlines += size
		case p.invisible || p.transparent:
			s.hiddenText += size
		default:
			s.shownText += size
		}
	}
}

// isUnmapped looks for the one kind of font whose letters the engine guesses at, and
// does not say so. Such a font often numbers them in the order of their first use.
func isUnmapped(font object.Dict) bool {
	return font["ToUnicode"] == nil && font["Encoding"] == nil && font.Sub("FontDescriptor")["FontFile2"] != nil
}

func (s *surveyor) addPicture(p pen) {
	s.pictures++
	s.pictureShare += p.scale
	if p.scale >= scanShare && !p.asPaint {
		s.shownText, s.hiddenText = 0, s.hiddenText+s.shownText
	}
}

func lastOf(operands object.Array) object.Value {
	if len(operands) == 0 {
		return nil
	}
	return operands[len(operands)-1]
}

// areaScale returns how many times larger a matrix makes an area.
func areaScale(matrix object.Value) float64 {
	if m := object.Numbers(matrix, 6); m != nil {
		return math.Abs(m[0]*m[3] - m[1]*m[2])
	}
	return 1
}
