package find

import "bytes"

// isIPAddress reports whether the first 11 digits read as one: 192.168.100.25.
func (n *number) isIPAddress() bool {
	if n.cuts.below(11) != cpf.groupings[0] || n.marks(11) != dot || n.digits[9] == '0' {
		return false
	}
	for i := 0; i < 9; i += 3 {
		if n.digits[i] == '0' || string(n.digits[i:i+3]) > "255" {
			return false
		}
	}
	return true
}

// isBloodPressure reports whether they read as two of those: 160/112 115/69.
func (n *number) isBloodPressure() bool {
	if n.cuts.below(11) != cpf.groupings[0] || n.gaps[3] != slash || n.gaps[6]&^wrap != blank || n.gaps[9] != slash {
		return false
	}
	return string(n.digits[0:3]) < "300" && n.digits[3] == '1' && string(n.digits[6:9]) < "300"
}

// areYears reports whether the first size digits read as two years: 2020-2024.
func (n *number) areYears(size int) bool {
	first, last := string(n.digits[0:4]), string(n.digits[4:8])
	return size == 8 && "1900" <= first && first < last && last < "2100"
}

// areDecimals reports whether the first size digits read as two plain numbers on
// two lines, one of them or both with a decimal point: 412.305360, then 27.
func (n *number) areDecimals(size int) bool {
	wraps, points := n.with(wrap, size), n.with(dot, size)
	if n.marks(size)&^blank != dot|wrap || n.cuts.below(size) != wraps|points || wraps&points != 0 {
		return false
	}
	above := points.below(wraps.first())
	return above.count() <= 1 && points.without(above).count() <= 1
}

// isDate reports whether a cell is 01/02/2024 or 2024-02-01, as in a table's footer.
func isDate(cell []byte) bool {
	return len(cell) == 10 && (cell[2] == '/' && cell[5] == '/' || cell[4] == '-' && cell[7] == '-')
}

// isMeasure reports whether a cell is a decimal that is too short for an
// identifier. Three places may be the start of one, and zeros a float's.
func isMeasure(cell []byte) bool {
	whole := leading(cell, isDigit)
	if len(cell) > minDigits || at(cell, whole) != '.' && at(cell, whole) != ',' {
		return false
	}
	fraction := cell[whole+1:]
	return len(fraction) != 3 && leading(fraction, isDigit) == len(fraction) && len(bytes.Trim(fraction, "0")) > 0
}
