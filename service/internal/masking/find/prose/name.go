package prose

// A name is read in two steps. run.go says how far a run of name-like words goes.
// Then its words and its surroundings earn points, and enough of them make it a
// person's name. A listed given name has enough by itself; a word that no list
// has needs its capital and a lead, or a surname after it.
const enough = 4

// A class is how much a word looks like a name, from the least up.
type class uint8

const (
	plainWord     class = iota // a list has it, and not as a name
	oddWord                    // it ends as ordinary words do, or cannot be pronounced
	unknownWord                // nothing is known of it
	likelySurname              // by its ending, or listed as an ordinary word too
	likelyGiven
	sureSurname
	sureGiven
)

// The points of a name's first word, of each further one, and of its lead.
var (
	firstPoints   = [...]int{plainWord: -3, oddWord: -1, unknownWord: 1, likelySurname: 1, likelyGiven: 2, sureSurname: 4, sureGiven: 4}
	furtherPoints = [...]int{likelySurname: 1, likelyGiven: 1, sureSurname: 3, sureGiven: 3}
	leadPoints    = [...]int{byRole: 2, byKin: 3, byLabel: 3, byTitle: 4}
)

func (t *token) class() class {
	switch sure := !t.has(ordinary | guessed); {
	case t.has(given) && sure:
		return sureGiven
	case t.has(surname) && sure:
		return sureSurname
	case t.has(given):
		return likelyGiven
	case t.has(surname):
		return likelySurname
	case t.kind != word, t.has(ordinary|state|block|particle) && !t.has(guessed):
		return plainWord
	case t.has(ordinary), !t.isPronounceable():
		return oddWord
	}
	return unknownWord
}

func (t *token) isListedName() bool { return t.has(given|surname) && !t.has(guessed) }
func (t *token) isSureName() bool   { return t.class() >= sureSurname }

// isCue reports whether the word has a job in a note that no name's word has.
func (t *token) isCue() bool {
	return t.has(grammar|title|kin|role|nameLabel|labelPart|personVerb|credential|institution|street|residence|dateLabel) &&
		!t.has(given|surname|guessed)
}

// isPronounceable tells a word from most abbreviations.
func (t *token) isPronounceable() bool {
	vowels := 0
	for _, c := range t.folded[:t.size] {
		if c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' || c == 'y' {
			vowels++
		}
	}
	return 3 <= t.size && t.size <= 16 && (vowels > 1 || vowels == 1 && (t.shape == capitalised || t.size > 4))
}

// name reads the name that starts with token i.
func (r *reader) name(i int) (next int) {
	t := r.at(i)
	switch {
	case t.kind != word:
		return 0
	case t.isLetter():
		return r.nameWithInitials(i)
	case t.has(particle) && t.shape == capitalised && r.at(i+1).isListedName() && r.leadBefore(i) >= byKin: // Dona Das Dores
		return r.readRun(i+1, byKin).next
	case t.isCue(), t.has(kin) && r.at(i+1).kind == word, t.class() == plainWord && t.shape != capitalised:
		return 0
	}
	lead := r.leadBefore(i)
	if t.class() == plainWord && lead < byLabel {
		return 0
	}
	n := r.readRun(i, lead)
	if t.class() == plainWord && (t.has(trait) || n.words == 1 && lead < byTitle) { // Paciente: Homem, 45 anos
		return 0
	}
	points := r.wordPoints(n) + r.casePoints(n) + r.contextPoints(n)
	if points < enough && !r.isMonogram(n) || r.isGlued(n) || r.namesSomethingElse(n) {
		return 0
	}
	return n.next
}

func (r *reader) wordPoints(n run) int {
	first := r.at(n.first)
	points := firstPoints[first.class()] + n.initials
	for i := n.first + 1; i < n.next; i++ {
		points += furtherPoints[r.at(i).class()]
	}
	// In capitals or in lower case, a row of unknown words may be another language.
	if n.shape == capitalised || n.lead > noLead || first.has(given) {
		points += max(0, n.words-2)
	}
	if second := r.at(n.first + 1); n.shape == capitalised && second.gap == space && n.words > 1 && second.class() == unknownWord {
		points++
	}
	if first.has(given) && first.has(guessed) && first.size > 6 { // a long word with such an ending is seldom another
		points += 2
	}
	if first.has(ordinary) && first.class() == likelySurname { // Leite seldom starts a name
		points--
	}
	if first.size < 3 && first.shape != capitalised { // Zé, but also SA
		points -= 2
	}
	return points
}

// casePoints is for capitals that set the run apart from the words around it.
func (r *reader) casePoints(n run) int {
	switch {
	case n.shape == capitalised && n.words == 1 && r.startsSentence(n.first):
		return 1
	case n.shape == capitalised, n.shape == upper && n.words > 1 && r.inMixedCase(n.first):
		return 2
	case n.shape == lower && !r.at(n.first).isSureName() && r.inMixedCase(n.first):
		return -1
	}
	return 0
}

func (r *reader) contextPoints(n run) int {
	points := leadPoints[n.lead]
	switch {
	case r.at(n.next).is(",") && r.isAge(n.next+1):
		points += 3
	case r.describesPerson(n.next):
		points += 2
	case r.standsLikePerson(n.first):
		points++
	}
	if n.lead < byKin && !r.at(n.next-1).isSureName() && r.isThing(n) {
		points -= 2
	}
	return points
}

// isMonogram reports whether the run is the initials of "paciente MJS, 45 anos".
func (r *reader) isMonogram(n run) bool {
	t := r.at(n.first)
	return n.shape == upper && n.words == 1 && t.size <= 5 && t.class() != plainWord && r.isAge(r.skip(n.next, ",")) &&
		(n.lead > noLead || r.startsSentence(n.first))
}

// nameWithInitials reads a name that starts with a single letter: J.S.M., or A. Silva.
func (r *reader) nameWithInitials(i int) (next int) {
	t, before := r.at(i), r.at(i-1)
	dotted := r.afterDot(i+1) > i+1
	isInitial := t.shape == upper || dotted && r.at(i+2).class() == sureSurname
	inCode := t.gap == glued && (before.kind != sign || before.is(".", "/", ordinal))
	if !isInitial || inCode || r.isTitle(i, i+2) {
		return 0
	}
	n := r.readRun(i, r.leadBefore(i))
	described := n.lead > noLead || r.describesPerson(n.next)
	afterInitials := r.at(i + 2*n.initials)
	var sure bool
	switch {
	case !dotted:
		sure = n.lead >= byLabel && n.words+n.initials > 1 && !t.is("a", "e", "o")
	case n.words == 0:
		sure = n.lead == byTitle || n.initials > 1 && described
	case described && n.lead > noLead:
		sure = true
	default: // "punho E. Ana refere" ends a sentence, and "E. coli" is a germ
		sure = !afterInitials.has(given) && before.kind != number && (r.at(n.next-1).isListedName() || described && n.shape != lower)
	}
	if !sure {
		return 0
	}
	return n.next
}

// isGlued reports whether a lone word is only part of a code, as in a hash.
func (r *reader) isGlued(n run) bool {
	first, after := r.at(n.first), r.at(n.next)
	return n.words < 2 && (first.gap == glued && r.at(n.first-1).kind != sign || after.gap == glued && after.kind != sign && first.size < 5)
}

func (r *reader) startsSentence(i int) bool {
	return !r.at(i).sameLine() || r.at(i-1).kind == sign && !r.at(i-1).is(",", "(")
}

// inMixedCase reports whether a capitalised word comes shortly before token i.
func (r *reader) inMixedCase(i int) bool {
	for at := i - 1; at > i-8; at-- {
		if r.at(at).shape == capitalised {
			return true
		}
	}
	return false
}
