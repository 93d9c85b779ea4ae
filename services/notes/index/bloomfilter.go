package index

import (
	"iter"
	"strings"
)

// bloomFilter is a Bloom filter over a text's runs of three and four bytes. It spares a search the scan of
// nearly every note that lacks a word, which is where the time would go.
type bloomFilter []uint64

// grams hashes each such run.
func grams(text string) iter.Seq[uint32] {
	const spread = 0x9E3779B1
	return func(yield func(uint32) bool) {
		var last uint32
		for i := range len(text) {
			last = last<<8 | uint32(text[i])
			if i >= 2 && !yield(last&0xFFFFFF*spread) {
				return
			}
			if i >= 3 && !yield(last*spread) {
				return
			}
		}
	}
}

func (s bloomFilter) bit(hash uint32) (word int, mask uint64) {
	at := uint64(hash) * uint64(64*len(s)) >> 32
	return int(at / 64), 1 << (at % 64)
}

// bloomFilterOf takes two bits for each byte of text.
func bloomFilterOf(text string) bloomFilter {
	s := make(bloomFilter, len(text)/32+1)
	for hash := range grams(text) {
		word, mask := s.bit(hash)
		s[word] |= mask
	}
	return s
}

func (s bloomFilter) mayHold(text string) bool {
	for hash := range grams(text) {
		if word, mask := s.bit(hash); s[word]&mask == 0 {
			return false
		}
	}
	return true
}

// byCommonness lists the bytes that are frequent in text, most frequent first.
const byCommonness = " eatinorslhdcumpfgwybvk"

// needle is a text to look for. It is sought by its rarest byte, where strings.Contains
// would stop at every occurrence of its first.
type needle struct {
	text string
	rare int
	// within are the common words that contain it.
	within wordSet
}

func rarity(char byte) int {
	if char >= 0xC0 {
		return 0 // it starts a character of UTF-8, and is the same throughout a script
	}
	if rank := strings.IndexByte(byCommonness, char); rank >= 0 {
		return rank
	}
	return len(byCommonness)
}

func needleOf(text string, common *commonWords) *needle {
	n := &needle{text: text, within: common.holding(text)}
	for at := range len(text) {
		if rarity(text[at]) > rarity(text[n.rare]) {
			n.rare = at
		}
	}
	return n
}

func (n *needle) in(text string) bool {
	for len(text) >= len(n.text) {
		start := strings.IndexByte(text[n.rare:], n.text[n.rare])
		if start < 0 {
			return false
		}
		if strings.HasPrefix(text[start:], n.text) {
			return true
		}
		text = text[start+1:]
	}
	return false
}

func (n *Note) textHolds(word *needle) bool {
	if n.common.meets(&word.within) {
		return true
	}
	return n.filter.mayHold(word.text) && word.in(n.foldedText)
}
