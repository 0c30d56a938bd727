package table

import "bytes"

// Quoted reads the quoted cell that text begins with, and returns the length of
// its quoted part. That is 0 if the quote is a stray one, which must not swallow
// the rows below it, and -1 if text ends too soon to tell. A quote inside the cell is
// doubled or, if backslashes is set, may be escaped as MySQL does it.
func Quoted(text []byte, separator byte, backslashes, atEOF bool) int {
	for i := 1; ; i++ {
		n := bytes.IndexByte(text[i:], '"')
		if n < 0 {
			break
		}
		i += n
		after, escaped := text[i+1:], backslashes && text[i-1] == '\\'
		if len(after) > 0 && after[0] == '"' && (!escaped || !endsCell(after[1:], separator)) { // doubled, unlike \"" at the end
			i++
			continue
		}
		for len(after) > 0 && (after[0] == ' ' || after[0] == '\t' && separator != '\t') {
			after = after[1:]
		}
		switch {
		case len(after) == 0 && !atEOF:
			return -1
		case endsCell(after, separator):
			return i + 1
		case escaped:
		case bytes.ContainsAny(text[:i], "\r\n"):
			return 0
		default: // spreadsheets read the rest of the cell as unquoted
			return i + 1
		}
	}
	if atEOF {
		return 0
	}
	return -1
}

func endsCell(after []byte, separator byte) bool {
	return len(after) == 0 || after[0] == separator || after[0] == '\n' || after[0] == '\r'
}

// Trim returns a cell's value, without the spaces and quotes around it or the
// marks that keep a spreadsheet from reading it as a number: ="012" and '012.
// It also returns how many bytes came off the start.
func Trim(cell []byte) (value []byte, skipped int) {
	for skipped < len(cell) && (wraps(cell[skipped]) || cell[skipped] == '=' && bytes.HasPrefix(cell[skipped+1:], []byte(`"`))) {
		skipped++
	}
	end := len(cell)
	for end > skipped && wraps(cell[end-1]) {
		end--
	}
	return cell[skipped:end], skipped
}

func wraps(b byte) bool { return b == ' ' || b == '"' || b == '\'' || b == '\t' }

// split returns the first rows of head that are not blank, as trimmed cells,
// and the share of the separators that a space follows.
func split(head []byte, separator byte, atEOF bool) (rows [][][]byte, spaced float64) {
	const maxRows = 200
	var row [][]byte
	var separators, spaces int
	for len(rows) < maxRows {
		n := cellLength(head, separator, true)
		cell, _ := Trim(head[:n])
		row = append(row, cell)
		if n < len(head) && head[n] == separator {
			separators++
			if head = head[n+1:]; len(head) > 0 && head[0] == ' ' {
				spaces++
			}
			continue
		}
		if (len(row) > 1 || len(cell) > 0) && (n < len(head) || atEOF || len(rows) < 2) {
			rows = append(rows, row)
		}
		if n == len(head) {
			break
		}
		row, head = nil, head[n+1:]
	}
	return rows, float64(spaces) / float64(max(1, separators))
}

// cellLength returns the length of the cell that text begins with: all of text, if
// that ends too soon to tell.
func cellLength(text []byte, separator byte, atEOF bool) int {
	n := len(text) - len(bytes.TrimLeft(text, " "))
	if n < len(text) && text[n] == '"' {
		quoted := Quoted(text[n:], separator, true, atEOF)
		if quoted < 0 {
			return len(text)
		}
		n += quoted
	}
	for n < len(text) && text[n] != separator && text[n] != '\n' && text[n] != '\r' {
		n++
	}
	return n
}

// AppendRow appends the trimmed cells of the row that text begins with. The result
// is false if text ends before the row does.
func AppendRow(row [][]byte, text []byte, separator byte, atEOF bool) ([][]byte, bool) {
	for {
		n := cellLength(text, separator, atEOF)
		cell, _ := Trim(text[:n])
		row = append(row, cell)
		if n == len(text) || text[n] != separator {
			return row, n < len(text) || atEOF
		}
		text = text[n+1:]
	}
}

// Rows returns the first rows of a text that are not blank, as trimmed cells.
func Rows(head []byte, separator byte, atEOF bool) [][][]byte {
	rows, _ := split(head, separator, atEOF)
	return rows
}
