package prose

import "bytes"

// appendSound appends a word spelled as it sounds, so that the many spellings of
// one name meet: Thallyta and Talita, Wictor and Victor.
func appendSound(dst, text []byte) []byte {
	for i, c := range text {
		switch {
		case i > 0 && c == text[i-1] && c != 'r' && c != 's':
		case c == 'h' && (i == 0 || !bytes.ContainsRune([]byte("cln"), rune(text[i-1]))):
		case c == 'p' && i+1 < len(text) && text[i+1] == 'h':
			dst = append(dst, 'f')
		case c == 'y':
			dst = append(dst, 'i')
		case c == 'w':
			dst = append(dst, 'v')
		case c == 'k':
			dst = append(dst, 'c')
		case c == 'z':
			dst = append(dst, 's')
		default:
			dst = append(dst, c)
		}
	}
	return dst
}

// variant returns the tags of the listed name of which a word is another spelling,
// or the diminutive.
func (l *lexicon) variant(text []byte) tag {
	const shortest = 4 // letters; shorter words meet by chance
	var buf [maxWord]byte
	sound := appendSound(buf[:0], text)
	if n := len(sound) - len("inho"); n >= shortest-1 && string(sound[n:n+3]) == "inh" {
		sound = append(sound[:n], sound[n+3])
	}
	if len(sound) < shortest {
		return 0
	}
	return l.sounds[string(sound)]
}
