package keyring

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"math/bits"
	"strings"
)

const numerals = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"

// ff1 is the format-preserving cipher of NIST SP 800-38G, algorithm 7, whose names
// it uses. It is cut down to what identifiers need: each half of the text fits in
// 64 bits. Nothing decrypts.
type ff1 struct{ block cipher.Block }

func (f ff1) encrypt(tweak string, radix int, text []byte) {
	n, u := len(text), len(text)/2
	a, powerU := number(text[:u], radix)
	b, powerV := number(text[u:], radix)
	size := (bits.Len64(powerV-1) + 7) / 8 // the standard's b
	d := 4*((size+3)/4) + 4

	// P and Q in one: only the round and the half at their end change.
	message := append(make([]byte, 0, 3*aes.BlockSize), 1, 2, 1, 0, 0, byte(radix), 10, byte(u))
	message = binary.BigEndian.AppendUint32(message, uint32(n))
	message = binary.BigEndian.AppendUint32(message, uint32(len(tweak)))
	message = append(append(message, tweak...), make([]byte, -(len(tweak)+size+1)&15+1+size)...)
	tail, r := message[len(message)-size-1:], make([]byte, aes.BlockSize)

	for round := range byte(10) {
		tail[0] = round
		for i := range size {
			tail[size-i] = byte(b >> (8 * i))
		}
		clear(r)
		for i, c := range message { // CBC-MAC
			r[i%aes.BlockSize] ^= c
			if i%aes.BlockSize == aes.BlockSize-1 {
				f.block.Encrypt(r, r)
			}
		}
		var high uint64 // y is the first d bytes: 8 or 12
		if d > 8 {
			high = uint64(binary.BigEndian.Uint32(r))
		}
		y := bits.Rem64(high, binary.BigEndian.Uint64(r[d-8:]), powerU)
		a, b, powerU, powerV = b, (a+y)%powerU, powerV, powerU
	}
	spell(text[:u], a, radix)
	spell(text[u:], b, radix)
}

// number returns the value of some numerals, and how many values as many can have.
func number(text []byte, radix int) (value, power uint64) {
	power = 1
	for _, c := range text {
		value, power = value*uint64(radix)+uint64(strings.IndexByte(numerals, c)), power*uint64(radix)
	}
	return value, power
}

func spell(text []byte, value uint64, radix int) {
	for i := range text {
		text[len(text)-1-i], value = numerals[value%uint64(radix)], value/uint64(radix)
	}
}
