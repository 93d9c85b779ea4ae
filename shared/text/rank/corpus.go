package rank

import "time"

// corpus is the items of one search, as numbers. It is used under the index's lock.
type corpus struct {
	*Index
	items Items
	// parts holds those of all items in a row.
	parts   []indexedPart
	entries []entry
	// isRead says which texts belong to the items. No other text may count for anything.
	isRead []bool
	// usualLength is the mean number of words in a part of each kind.
	usualLength [kinds]float32
}

type indexedPart struct {
	text textID
	kind Kind
}

// entry is an item. Its parts end before partsEnd.
type entry struct {
	when     int64
	partsEnd int32
	rule     Rule
}

func (x *Index) corpusOf(items Items) *corpus {
	c := &corpus{Index: x, items: items, entries: make([]entry, items.Count), parts: make([]indexedPart, 0, 3*items.Count)}
	var words, parts [kinds]int
	var item Item
	for number := range items.Count {
		item = Item{Parts: item.Parts[:0]}
		items.Describe(number, &item)
		for _, part := range item.Parts {
			if id, ok := x.idOf(part); ok {
				c.parts = append(c.parts, indexedPart{id, part.Kind})
				words[part.Kind] += int(x.texts[id].words)
				parts[part.Kind]++
			}
		}
		c.entries[number] = entry{item.When.Unix(), int32(len(c.parts)), item.Rule}
	}
	c.isRead = make([]bool, len(x.texts))
	for _, part := range c.parts {
		c.isRead[part.text] = true
	}
	for kind := range kinds {
		c.usualLength[kind] = float32(words[kind]+1) / float32(parts[kind]+1)
	}
	return c
}

func (c *corpus) partsOf(number int) []indexedPart {
	if number == 0 {
		return c.parts[:c.entries[0].partsEnd]
	}
	return c.parts[c.entries[number-1].partsEnd:c.entries[number].partsEnd]
}

var undated = time.Time{}.Unix()

// textsWith counts the texts of the corpus that have the word, up to enough.
func (c *corpus) textsWith(word wordID, enough int) (count int) {
	for text := range c.words.postings[word].all {
		if c.isRead[text] {
			count++
		}
		if count == enough {
			break
		}
	}
	return count
}
