package prose

// A name is read in two steps: how far a run of name-like words goes, and then
// whether its words and what is around it are enough to call it a person's.

const maxNameWords = 8

// A run is the words that could be one name.
type run struct {
	first, next int // tokens
	shape       shape
	words       int // without particles and initials
	initials    int
	listed      int // words that a list has as a name and as nothing else
	ambiguous   int // those that it has as an ordinary word too
	likely      int // those that end as names do
}

// name reads the name that starts with token i.
func (r *reader) name(i int) (next int) {
	t := r.at(i)
	if t.kind != word || t.size > 1 && t.has(grammar|title) || t.isOrdinary() && t.shape == lower && t.size > 1 {
		return 0
	}
	if t.isLetter() && t.shape != upper {
		return 0
	}
	lead := r.leadBefore(i)
	if t.isOrdinary() && !t.isLetter() && (lead < byLabel || t.isCue()) {
		return 0
	}
	n := r.readRun(i, lead)
	if lead < byRole && r.describesPerson(n.next) {
		lead = byRole
	}
	if n.next > i && r.isPerson(n, lead) {
		return n.next
	}
	return 0
}

func (t *token) isListedName() bool { return t.has(given|surname) && !t.has(guessed) }

// isOrdinary reports whether a list has the word, and not as a name.
func (t *token) isOrdinary() bool { return t.has(ordinary) && !t.has(given|surname|guessed) }

// isCue reports whether the word has a job in a note that no name's word has.
func (t *token) isCue() bool {
	return t.has(grammar|title|kin|role|nameLabel|labelPart|personVerb|credential|institution|street|residence|dateLabel) &&
		!t.isListedName()
}

// isUnknown reports whether a word could be a name that no list has. It has to be
// pronounceable, which most abbreviations are not.
func (t *token) isUnknown() bool {
	if t.kind != word || t.has(ordinary|state|block) || t.size < 3 || t.size > 16 {
		return false
	}
	vowels := 0
	for _, c := range t.folded[:t.size] {
		if c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' || c == 'y' {
			vowels++
		}
	}
	return vowels >= 2 || vowels == 1 && (t.shape == capitalised || t.size > 4)
}

func (r *reader) readRun(i int, lead lead) run {
	n := run{first: i, next: i}
	for at := i; at >= i && n.words+n.initials < maxNameWords; at = r.nextInName(&n, lead) {
		t := r.at(at)
		if n.next = at + 1; t.isLetter() {
			n.initials++
			// The dot is the initial's own, unless it only ends the sentence.
			if r.at(n.next).is(".") && r.at(n.next).gap == glued {
				n.next++
			}
			continue
		}
		if n.words++; n.shape == 0 {
			n.shape = t.shape
		}
		switch {
		case t.isListedName() && !t.has(ordinary):
			n.listed++
		case t.isListedName(), t.has(generation):
			n.ambiguous++
		case t.has(given | surname):
			n.likely++
		}
	}
	return n
}

// nextInName returns the token of the run's next word or initial, or -1.
func (r *reader) nextInName(n *run, lead lead) int {
	at, last := n.next, r.at(n.next-1)
	joined := r.joins(at, "_", "-") || r.joins(at, ".") && n.shape != capitalised && r.at(at+1).isListedName()
	if joined {
		at++
	}
	linked, wrapped := false, false
	for ; r.at(at).has(particle) || r.at(at).is("e") && r.linksSurnames(n, at); linked = true {
		if g := r.at(at).gap; g == wide || g == paragraph {
			return -1
		}
		wrapped = wrapped || r.at(at).gap == lineBreak
		if at++; r.joins(at, "_", "-", ".") {
			at++
		}
	}
	t := r.at(at)
	wrapped = wrapped || t.gap == lineBreak
	switch {
	case t.kind != word || t.gap == wide || t.gap == paragraph:
		return -1
	case t.isLetter():
		if !linked && !wrapped && r.isInitial(n, at) {
			return at
		}
		return -1
	case r.startsLabel(at), r.at(at+1).kind == number && r.at(at+1).gap == glued && !t.isListedName():
		return -1
	case wrapped && !r.continuesOnNextLine(n, at, linked):
		return -1
	case last.is(".") && n.words > 0 && !t.isListedName() && !t.isUnknown(): // after an initial, a sentence may start
		return -1
	case r.continuesName(n, at, lead, linked || wrapped || joined || last.is(".")):
		return at
	}
	return -1
}

// linksSurnames reports whether the "e" at i is that of "Costa e Silva", and not
// that of "Ana e Paulo".
func (r *reader) linksSurnames(n *run, i int) bool {
	t := r.at(i + 1)
	return n.words > 1 && t.has(surname) && t.isListedName() && !t.has(given) && (!t.has(ordinary) || t.shape == capitalised)
}

// isInitial reports whether the letter at i is an initial, and not a word or a sex.
func (r *reader) isInitial(n *run, i int) bool {
	t, after := r.at(i), r.at(i+1)
	switch {
	case after.is(".") && after.gap == glued:
		return t.shape == upper || n.shape == lower && r.at(i+2).isListedName()
	case n.words == 0: // the last of J.S.M
		return t.shape == upper && t.gap == glued
	case t.is("a", "e", "o") && n.shape != capitalised, t.shape != upper && n.shape != lower:
		return false
	}
	return after.gap == space && (after.isListedName() || after.isLetter() && after.shape == upper && r.at(i+2).isListedName() ||
		after.has(particle) && r.at(i+2).isListedName())
}

// startsLabel reports whether the word at i begins the next field of a form.
func (r *reader) startsLabel(i int) bool {
	t := r.at(i)
	if t.isListedName() && !t.has(ordinary) || t.has(generation) {
		return !t.sameLine() && r.at(i+1).is(":")
	}
	return r.at(i+1).is(":") && (!t.isUnknown() && !t.isListedName() || !t.sameLine() || t.has(dateLabel)) ||
		t.has(dateLabel) && r.at(i+1).kind == number && r.at(i-1).gap != glued && !r.at(i-1).has(particle) && t.shape != r.at(i-1).shape
}

// continuesOnNextLine reports whether a line ended inside the name. The next line
// may as well have the next name of a list, or a sentence.
func (r *reader) continuesOnNextLine(n *run, i int, linked bool) bool {
	t, last := r.at(i), r.at(n.next-1)
	switch {
	case t.has(generation), linked:
		return true
	case t.has(ordinary):
		return t.isListedName() && (n.words == 1 || r.at(i+1).kind == sign || r.at(i+1).isListedName() || r.at(i+1).has(particle))
	case t.has(given):
		return last.has(given) && n.words == 1
	}
	return t.has(surname) || last.has(given) || r.at(i+1).is(",") || r.at(i+1).has(surname) && !r.at(i+1).has(ordinary) && n.words == 1
}

// continuesName reports whether the word at i belongs to the run. It is loose if
// more than a space parts them, which asks for better evidence.
func (r *reader) continuesName(n *run, i int, lead lead, loose bool) bool {
	t := r.at(i)
	sure := t.isListedName() && !t.has(ordinary)
	switch {
	case n.shape != 0 && t.shape != n.shape: // Maria SILVA, or a careless Maria silva
		return sure && (n.shape != upper || t.shape != lower) && r.placeEnd(i) == 0
	case n.shape == 0 && t.shape == lower:
		return false
	case t.has(generation):
		return t.shape == capitalised || !r.at(i+1).is("de", "da", "do") || r.at(i+2).has(role)
	case t.isCue():
		return false
	case t.isListedName():
		return sure || t.shape == capitalised || !r.at(i+1).is(":") && r.at(i-1).kind != number
	case t.has(place) && loose, t.has(placeHead), r.placeEnd(i) > i+1:
		return false
	case t.shape == capitalised:
		return !t.has(ordinary) || !loose && (t.has(guessed) && t.size <= 9 || r.at(i+1).isListedName() && r.at(i+1).gap == space)
	case t.isUnknown():
		return t.size > 3 || r.at(i+1).isListedName() || lead >= byLabel
	}
	// An odd word between two names is one too.
	after := r.at(i + 1)
	return t.has(guessed) && !loose && after.gap == space && after.has(surname) && after.isListedName() && !after.has(ordinary)
}

// isPerson weighs a run's words and the lead that it has.
func (r *reader) isPerson(n run, lead lead) bool {
	t := r.at(n.first)
	switch {
	case t.isLetter():
		return r.areInitials(n, lead)
	case r.isGlued(n):
		return false
	case t.isOrdinary(): // only a title or a label gets it this far
		return t.shape == capitalised && (n.listed+n.ambiguous > 0 || lead == byTitle && r.at(n.first-1).is("."))
	case lead == byTitle:
		return t.isListedName() || t.isUnknown() || t.shape == capitalised || n.listed > 0
	case lead < byLabel && r.namesSomethingElse(n, lead):
		return false
	case t.isListedName() && !t.has(ordinary) && (t.has(given) || n.words > 1):
		return t.size > 2 || t.shape == capitalised || n.words > 1 || lead > noLead
	case n.words > 1:
		return r.isFullName(n, lead)
	}
	return r.isLoneName(n, lead)
}

// isFullName judges several words whose first is not sure to be a name.
func (r *reader) isFullName(n run, lead lead) bool {
	t, cased := r.at(n.first), r.standsOut(n)
	evidence := 2*n.listed + n.ambiguous + n.likely
	switch {
	case t.has(ordinary) && t.has(guessed):
		return n.shape == capitalised && (lead >= byRole || n.listed > 0 && !r.startsSentence(n.first) && !r.at(n.first+1).has(given)) ||
			lead == byLabel && n.listed > 0 || n.listed > 0 && t.size <= 8 && r.at(n.first+1).has(surname) && !r.at(n.first+1).has(given)
	case t.has(ordinary):
		if !t.has(given) && r.at(n.first+1).has(particle) && lead == noLead { // leite da Maria
			return false
		}
		return n.listed > 0 && (t.has(given) || cased) || lead >= byRole && (t.has(given) || cased) || cased && t.has(given)
	case !t.isUnknown():
		return false
	case lead >= byRole:
		return cased || evidence > 0 || lead == byLabel
	case r.at(n.first+1).has(particle) && r.at(n.first+2).has(given) && !t.has(given) && !r.at(n.first+2).has(ordinary): // ultrassom de Maria
		return false
	case cased:
		return evidence > 0 || n.words > 2 && n.shape == capitalised
	}
	return evidence >= 2
}

// isLoneName judges one word that is not sure to be a given name.
func (r *reader) isLoneName(n run, lead lead) bool {
	t, cased := r.at(n.first), r.standsOut(n)
	switch {
	case t.has(ordinary) && t.has(guessed):
		return lead >= byRole && t.shape == capitalised && r.at(n.first-1).has(kin|role) && r.at(n.first-1).shape == lower
	case t.has(ordinary) && !t.has(given):
		return lead >= byRole && t.shape == capitalised && !r.startsSentence(n.first)
	case t.has(ordinary):
		return lead >= byKin || t.shape == capitalised && (lead == byRole || !r.startsSentence(n.first) && r.at(n.first-1).shape != capitalised)
	case t.has(surname) && t.isListedName():
		return lead > noLead || t.shape == capitalised || t.size > 3
	case !t.isUnknown():
		return t.shape == upper && t.size <= 5 && lead >= byRole && r.isAge(r.skip(n.next, ",")) // MJS, 45 anos
	case lead == byLabel, n.initials > 0:
		return t.size > 3 || t.shape == capitalised || r.describesPerson(n.next)
	case lead >= byRole:
		return t.shape == capitalised || t.has(given) || t.size > 3 && (lead == byKin || r.describesPerson(n.next))
	}
	return t.has(given) && t.size > 4 && (t.shape == capitalised || t.size > 6) || cased && t.shape == capitalised && r.isActor(n.first)
}

// areInitials judges a run that starts with a single letter: J.S.M., or A. Silva.
func (r *reader) areInitials(n run, lead lead) bool {
	before := r.at(n.first - 1)
	switch {
	case r.at(n.first).gap == glued && (before.kind != sign || before.is(".", "/", ordinal)):
		return false
	case n.words > 0:
		dotted := r.at(n.first + 1).is(".")
		return lead >= byLabel || dotted && n.listed > 0 && (n.initials > 1 || lead > noLead || !r.at(n.first+2).has(given) && before.kind != number)
	case lead == byTitle:
		return r.at(n.first + 1).is(".")
	}
	return n.initials > 1 && lead >= byRole
}

// isGlued reports whether a short run is only part of a code, as in a hash.
func (r *reader) isGlued(n run) bool {
	before, after := r.at(n.first-1), r.at(n.next)
	return n.words < 2 && (r.at(n.first).gap == glued && before.kind != sign || after.gap == glued && after.kind != sign && r.at(n.first).size < 5)
}

// standsOut reports whether the run's capitals set it apart from the words around it.
func (r *reader) standsOut(n run) bool {
	if n.shape != upper {
		return n.shape == capitalised
	}
	for i := n.first - 1; i >= n.first-3 && r.at(i+1).sameLine(); i-- {
		if t := r.at(i); t.kind == word {
			return t.shape != upper && n.words > 1
		}
	}
	return false
}

func (r *reader) startsSentence(i int) bool {
	return !r.at(i).sameLine() || r.at(i-1).kind == sign && !r.at(i-1).is(",", "(")
}
