package keyring

import (
	"crypto/aes"
	"encoding/hex"
	"testing"
)

// These are NIST's samples 7 to 9 for FF1, the ones with a 256-bit key.
func TestFF1Samples(t *testing.T) {
	f := ff1{must(aes.NewCipher(must(hex.DecodeString("2B7E151628AED2A6ABF7158809CF4F3CEF4359D8D580AA4F7F036D6F04FC6A94"))))}
	for _, c := range []struct {
		tweak       string
		radix       int
		plain, want string
	}{
		{"", 10, "0123456789", "6657667009"},
		{"9876543210", 10, "0123456789", "1001623463"},
		{"7777pqrs777", 36, "0123456789ABCDEFGHI", "XS8A0AZH2AVYALYZUWD"},
	} {
		text := []byte(c.plain)
		f.encrypt(c.tweak, c.radix, text)
		if string(text) != c.want {
			t.Errorf("%s with tweak %q: got %s, want %s", c.plain, c.tweak, text, c.want)
		}
	}
}
