package rank

import (
	"hash/maphash"
	"sync"
	"time"

	"kairos/shared/text/fold"
)

// Index remembers the words of the texts that it has met, so that a search reads only new ones.
// It knows a text by its digest, so nobody has to tell it of a change. The zero Index is ready,
// and it is safe for concurrent use.
type Index struct {
	mu    sync.Mutex
	words vocabulary
	ids   map[uint64]textID
	texts []indexedText
	// today is the day of the last search, counted from 1970.
	today int32
	// counts is room for counting the words of one text.
	counts []int32
}

type indexedText struct {
	words    uint32
	lastUsed int32
}

// Learn reads the texts of these items ahead of a search.
func (x *Index) Learn(items Items) {
	var item Item
	for number := range items.Count {
		item = Item{Parts: item.Parts[:0]}
		items.Describe(number, &item)
		x.mu.Lock() // for each item, so that a search need not wait for all
		for _, part := range item.Parts {
			x.idOf(part)
		}
		x.mu.Unlock()
	}
}

func (p Part) digest() uint64 {
	if p.Stored != nil {
		return p.Stored.Digest()
	}
	return maphash.String(seed, p.Text)
}

// idOf indexes the part's text if it is new. It reports false if the text is gone.
func (x *Index) idOf(part Part) (textID, bool) {
	digest := part.digest()
	if id, known := x.ids[digest]; known {
		x.texts[id].lastUsed = x.today
		return id, true
	}
	text, ok := part.load()
	if !ok {
		return 0, false
	}
	if x.ids == nil {
		x.ids = map[uint64]textID{}
		x.words = newVocabulary()
	}
	id := textID(len(x.texts))
	x.ids[digest] = id
	x.texts = append(x.texts, indexedText{x.addWords(id, text), x.today})
	return id, true
}

func (x *Index) addWords(id textID, text string) (length uint32) {
	var distinct []wordID
	tokenise(fold.Text(text), func(t token) {
		word := x.words.add(t)
		if int(word) == len(x.counts) {
			x.counts = append(x.counts, 0)
		}
		if x.counts[word] == 0 {
			distinct = append(distinct, word)
		}
		x.counts[word]++
		if !t.joined {
			length++
		}
	})
	for _, word := range distinct {
		x.words.postings[word].add(id, int(x.counts[word]))
		x.counts[word] = 0
	}
	return length
}

// forgetIfMostlyUnused starts anew once most texts have not been searched for a week. They were
// changed or removed, and taking single texts out is not worth its code.
func (x *Index) forgetIfMostlyUnused(now time.Time) {
	const week = 7
	today := int32(now.Unix() / (24 * 60 * 60))
	if today == x.today {
		return
	}
	unused := 0
	for i, text := range x.texts {
		if text.lastUsed == 0 {
			x.texts[i].lastUsed = today
		} else if text.lastUsed < x.today-week {
			unused++
		}
	}
	if unused > len(x.texts)/2 {
		x.ids, x.texts, x.counts = nil, nil, nil
		x.words = vocabulary{}
	}
	x.today = today
}
