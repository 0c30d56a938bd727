package pdf

import (
	"math"

	"example.com/sigilo.git/service/internal/masking/document/pdf/object"
)

// Lengths are in points, and y grows upwards, as on a PDF's page.
type point struct{ x, y float64 }

func (p point) minus(q point) point { return point{p.x - q.x, p.y - q.y} }

// turned returns the point rotated about the origin, anticlockwise.
func (p point) turned(degrees int) point {
	if degrees == 0 {
		return p
	}
	sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
	return point{p.x*cos - p.y*sin, p.x*sin + p.y*cos}
}

type box struct{ left, bottom, right, top float64 }

// letterSize is the size of a page that gives none.
var letterSize = box{0, 0, 612, 792}

// boxOf reads a rectangle. One that is missing or empty gives otherwise.
func boxOf(rectangle object.Value, otherwise box) box {
	if n := object.Numbers(rectangle, 4); n != nil && n[0] != n[2] && n[1] != n[3] {
		return box{min(n[0], n[2]), min(n[1], n[3]), max(n[0], n[2]), max(n[1], n[3])}
	}
	return otherwise
}

// boundsOf returns the part of a page that a viewer shows.
func boundsOf(page object.Dict) box {
	paper := boxOf(page["MediaBox"], letterSize)
	crop := boxOf(page["CropBox"], paper)
	shown := box{max(paper.left, crop.left), max(paper.bottom, crop.bottom), min(paper.right, crop.right), min(paper.top, crop.top)}
	if shown.width() <= 0 || shown.height() <= 0 {
		return paper
	}
	return shown
}

func (b box) rectangle() object.Array { return object.Array{b.left, b.bottom, b.right, b.top} }

func (b box) width() float64  { return b.right - b.left }
func (b box) height() float64 { return b.top - b.bottom }
func (b box) area() float64   { return b.width() * b.height() }
func (b box) centre() point   { return point{(b.left + b.right) / 2, (b.bottom + b.top) / 2} }

func (b box) has(p point) bool {
	return b.left <= p.x && p.x <= b.right && b.bottom <= p.y && p.y <= b.top
}

func (b box) union(c box) box {
	return box{min(b.left, c.left), min(b.bottom, c.bottom), max(b.right, c.right), max(b.top, c.top)}
}
