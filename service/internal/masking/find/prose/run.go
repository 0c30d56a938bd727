package prose

const maxNameWords = 8

// A run is the words that could be one name.
type run struct {
	first, next int // tokens
	lead        lead
	shape       shape
	words       int // without particles and initials
	initials    int
}

func (r *reader) readRun(i int, lead lead) run {
	n := run{first: i, lead: lead}
	for at := i; at >= i && n.words+n.initials < maxNameWords; at = r.nextInRun(n) {
		t := r.at(at)
		n.next = at + 1
		if t.isLetter() || t.is("jr", "ap") {
			n.next = r.afterDot(n.next)
		}
		if t.isLetter() {
			n.initials++
			continue
		}
		n.words++
		if n.shape == 0 || r.at(at-1).is(",") {
			n.shape = t.shape
		}
	}
	return n
}

// nextInRun returns the token of the run's next word or initial, or -1.
func (r *reader) nextInRun(n run) int {
	at := n.next
	switch {
	case r.at(at-1).is(".") && r.at(at-2).is("jr"):
		return -1
	case r.isInverted(n):
		return at + 1
	case r.joins(at, "_", "-"), r.joins(at, ".") && n.shape != capitalised && r.at(at+1).isListedName(): // in a file's name
		at++
	}
	linked, widest := false, r.at(at).gap
	for ; r.at(at).has(particle) && !r.at(at).isListedName() || r.linksSurnames(n, at); linked = true {
		if at++; r.joins(at, "_", "-", ".") {
			at++
		}
		widest = max(widest, r.at(at).gap)
	}
	switch t := r.at(at); {
	case t.kind != word, widest == wide, widest == paragraph:
		return -1
	case t.isLetter() || t.is("ap"): // Ap. is Aparecida
		if linked || widest > space || !r.isInitial(n, at) {
			return -1
		}
	case r.startsLabel(at), !r.continuesRun(n, at), widest == lineBreak && !linked && !r.continuesOnNextLine(n, at):
		return -1
	}
	return at
}

// isInverted reports whether the run so far is the surname of "SILVA, Ana".
func (r *reader) isInverted(n run) bool {
	first, after := r.at(n.first), r.at(n.next+1)
	return n.words == 1 && r.at(n.next).is(",") && after.gap <= space && after.has(given) && !first.has(given) &&
		(first.shape == upper && after.shape == capitalised && first.class() > oddWord || first.has(surname) && n.lead == byLabel)
}

// linksSurnames reports whether token i is the "e" of "Costa e Silva", and not
// that of "Ana e Paulo".
func (r *reader) linksSurnames(n run, i int) bool {
	t := r.at(i + 1)
	return r.at(i).is("e") && n.words > 1 && !t.has(given) && (t.class() == sureSurname || t.isListedName() && t.shape == capitalised)
}

// isInitial reports whether the letter at i is an initial, and not a word or a sex.
func (r *reader) isInitial(n run, i int) bool {
	t, after := r.at(i), r.at(i+1)
	switch {
	case r.afterDot(i+1) > i+1:
		return t.shape == upper && t.isLetter() || r.at(i+2).isListedName()
	case n.words == 0: // the last of J.S.M, or one of J S M
		return t.shape == upper
	case t.is("a", "e", "o") && n.shape != capitalised, t.shape != upper && n.shape != lower:
		return false
	case after.isLetter() && after.shape == t.shape, after.has(particle):
		return r.at(i + 2).isListedName()
	}
	return after.gap == space && (after.isListedName() || n.shape == capitalised && after.shape == capitalised && after.class() >= unknownWord)
}

// startsLabel reports whether the word at i begins the next field of a form.
func (r *reader) startsLabel(i int) bool {
	t, after := r.at(i), r.at(i+1)
	if after.is(":") || after.is(".") && r.at(i+2).is(".", ":") {
		return !t.sameLine() || t.class() <= oddWord && !t.has(generation) || t.has(dateLabel) && r.at(i+2).kind == number
	}
	return t.has(dateLabel) && !t.sameLine() && after.kind == number || after.kind == number && after.gap == glued && !t.isListedName()
}

// continuesRun reports whether the word at i belongs to the run.
func (r *reader) continuesRun(n run, i int) bool {
	t, before, after := r.at(i), r.at(i-1), r.at(i+1)
	class := t.class()
	switch {
	case n.shape == 0 && t.shape == lower:
		return r.at(n.first).shape == lower
	case n.shape != 0 && t.shape != n.shape: // Maria SILVA, or a careless Maria silva
		return t.isSureName() && r.at(n.first).has(given) && r.placeEnd(i) == 0 && n.shape != lower
	case t.gap == glued && before.kind == word: // MariaSilva and McDonald, but not ReadCell
		return t.isListedName() || before.size == 2 || r.at(n.first).class() == sureGiven && class >= unknownWord
	case t.has(generation): // unless it is "João filho de Maria"
		return t.shape == capitalised || !after.is("de", "da", "do")
	case t.isListedName():
		return true
	case n.lead == byLabel && after.gap > space && t.shape != lower && !t.has(grammar|trait|role|kin|verb|personVerb): // it fills a form's field
		return true
	case t.isCue(), t.has(placeHead), r.placeEnd(i) > i+1, t.has(place) && before.has(particle):
		return false
	case class >= unknownWord:
		return true
	case before.is("."), before.is("de", "da", "do", "das", "dos") && !r.describesPerson(i+1), r.joins(i-1, "_"):
		return false
	case t.has(trait|role) || t.has(clinical|drug|verb) && !t.has(guessed):
		return false
	}
	// What is left may be a surname that is an ordinary word, or ends as one does.
	between := class == oddWord && after.gap == space && after.class() == sureSurname
	ends := !after.sameLine() && after.kind != edge || after.is(",") || after.shape == capitalised && r.at(i+2).is(",")
	if n.shape == capitalised || n.lead == byLabel {
		mayBeName := class == oddWord && t.isPronounceable() && (t.size <= 10 || !t.has(clinical))
		return mayBeName || ends || after.isListedName()
	}
	return between || class == oddWord && after.is(",") && r.describesPerson(i+1)
}

// continuesOnNextLine reports whether a line ended inside the name. The next line
// may as well have the next name of a list, or a sentence.
func (r *reader) continuesOnNextLine(n run, i int) bool {
	t, last, after := r.at(i), r.at(n.next-1), r.at(i+1)
	switch class := t.class(); {
	case r.at(n.first).class() <= oddWord, class <= oddWord && !t.has(generation):
		return false
	case t.has(generation), class == sureSurname:
		return true
	case t.has(given):
		return last.has(given) && n.words == 1
	case t.isListedName():
		return n.words == 1 || after.kind == sign || after.isListedName() || after.has(particle)
	}
	return t.has(surname) || last.has(given) || after.is(",")
}
