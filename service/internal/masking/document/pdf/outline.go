package pdf

import (
	"math"

	"example.com/sigilo.git/service/internal/masking/document/pdf/object"
)

// An outline follows one stroke of a path, to tell whether it could be a letter.
// Rules, boxes, rounded corners and bullets turn only one way. Nearly every letter
// and digit turns both ways.
type outline struct {
	at, heading point
	points      int
	left, right bool
	counted     bool
}

// add takes a path operator's points, and reports whether they gave the shape away.
func (o *outline) add(starts bool, operands object.Array) bool {
	const (
		straight  = 0.1 // the sine of an angle that rounding could make
		minPoints = 7   // a tick, or the corner of a border, has fewer
	)
	if starts {
		*o = outline{}
	}
	for ; len(operands) >= 2; operands = operands[2:] {
		to := point{object.As[float64](operands[0]), object.As[float64](operands[1])}
		step := to.minus(o.at)
		length := math.Hypot(step.x, step.y)
		if o.points > 0 && length == 0 {
			continue
		}
		if o.points > 0 {
			heading := point{step.x / length, step.y / length}
			turn := o.heading.x*heading.y - o.heading.y*heading.x
			o.heading, o.left, o.right = heading, o.left || turn > straight, o.right || turn < -straight
		}
		o.at = to
		o.points++
	}
	if o.counted || !o.left || !o.right || o.points < minPoints {
		return false
	}
	o.counted = true
	return true
}
