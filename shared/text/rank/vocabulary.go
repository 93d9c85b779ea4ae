package rank

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"iter"
	"slices"
)

type (
	wordID uint32
	textID uint32
)

// In the list of all words, a newline ends each, and joinedMark follows one that is joined.
const joinedMark = "\x01"

// vocabulary holds every word of the indexed texts, and which texts have it. It keeps no string
// for a word, since there can be half a million.
type vocabulary struct {
	ids map[uint64]wordID
	// list is all words in a row, so that one scan finds those that hold a part. ends are their offsets in it.
	list []byte
	ends []uint32
	// byStart lists the words by their first two bytes.
	byStart  map[string][]wordID
	postings []postings
}

// postings are the texts that have a word: for each, the distance from the one before, and how often.
type postings struct {
	packed []byte
	last   textID
}

var seed = maphash.MakeSeed()

func newVocabulary() vocabulary {
	return vocabulary{ids: map[uint64]wordID{}, byStart: map[string][]wordID{}}
}

func keyOf(word string, joined bool) uint64 {
	if joined {
		return ^maphash.String(seed, word)
	}
	return maphash.String(seed, word)
}

func (v *vocabulary) find(word string, joined bool) (wordID, bool) {
	id, known := v.ids[keyOf(word, joined)]
	return id, known
}

// add gives the word's id, which is new unless it is known.
func (v *vocabulary) add(t token) wordID {
	key := keyOf(t.text, t.joined)
	if id, known := v.ids[key]; known {
		return id
	}
	id := wordID(len(v.ends))
	v.ids[key] = id
	v.list = append(v.list, t.text...)
	if t.joined {
		v.list = append(v.list, joinedMark...)
	}
	v.list = append(v.list, '\n')
	v.ends = append(v.ends, uint32(len(v.list)))
	v.postings = append(v.postings, postings{})
	if len(t.text) >= 2 {
		start := string([]byte(t.text[:2])) // a copy, which does not keep the whole text alive
		v.byStart[start] = append(v.byStart[start], id)
	}
	return id
}

// spelling must not be changed or kept.
func (v *vocabulary) spelling(id wordID) (word []byte, joined bool) {
	start := uint32(0)
	if id > 0 {
		start = v.ends[id-1]
	}
	return bytes.CutSuffix(v.list[start:v.ends[id]-1], []byte(joinedMark))
}

// holding yields each word that has the part in it.
func (v *vocabulary) holding(part string) iter.Seq[wordID] {
	return func(yield func(wordID) bool) {
		wanted := []byte(part)
		for from, id := 0, 0; ; from = int(v.ends[id]) {
			at := bytes.Index(v.list[from:], wanted)
			if at < 0 {
				return
			}
			further, _ := slices.BinarySearch(v.ends[id:], uint32(from+at+1))
			id += further
			if !yield(wordID(id)) {
				return
			}
		}
	}
}

// add needs the texts in rising order. A count of one, the usual, takes only a bit.
func (p *postings) add(text textID, count int) {
	distance := uint64(text-p.last) << 1
	p.last = text
	if count == 1 {
		p.packed = binary.AppendUvarint(p.packed, distance)
		return
	}
	p.packed = append(binary.AppendUvarint(p.packed, distance|1), byte(min(count, 255)))
}

func (p postings) all(yield func(textID, int) bool) {
	text := textID(0)
	for rest := p.packed; len(rest) > 0; {
		distance, width := binary.Uvarint(rest)
		text += textID(distance >> 1)
		count := 1
		if distance&1 == 1 {
			count = int(rest[width])
			width++
		}
		rest = rest[width:]
		if !yield(text, count) {
			return
		}
	}
}
