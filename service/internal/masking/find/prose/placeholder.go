package prose

import (
	"bytes"
	"regexp"
	"sync"
)

const maxPlaceholder = 48 // bytes

// placeholder matches what any mask style writes in place of a finding.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\[(?:CPF|CNS|CNPJ|PIS|PHONE|EMAIL|NAME|DATE|ADDRESS)(?::[a-z]+)?\]|\[pat_\w+\]|` +
		`\*{3}\.\d{3}\.\d{3}-\*{2}|\*{3} \*{4} \*{4} \d{4})`)
})

// placeholderSize returns the size of the placeholder that text starts with, or 0.
func placeholderSize(text []byte) int {
	if len(text) == 0 || text[0] != '[' && !bytes.HasPrefix(text, []byte("***")) {
		return 0
	}
	return len(placeholder().Find(text[:min(len(text), maxPlaceholder)]))
}

func hasPlaceholder(text []byte) bool {
	for i := range text {
		if placeholderSize(text[i:]) > 0 {
			return true
		}
	}
	return false
}
