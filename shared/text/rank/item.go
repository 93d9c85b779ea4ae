// Package rank is the search engine of every app. It finds the items that hold every word,
// orders them by BM25, and adds those that come near.
//
// An Index knows only texts and their words. Each search is given the items that its connection
// may read, and takes every statistic and spelling from those alone.
package rank

import "time"

// Kind says how much a match in a text counts.
type Kind uint8

// The kinds, the weightiest first.
const (
	Title Kind = iota
	// People is a sender, an artist, or who is invited.
	People
	// Detail is a short text that the row may not show, such as an address.
	Detail
	Text
	// File is the text of an attachment.
	File
	kinds
)

// Stored is a long text that is kept elsewhere, and loaded only when it is needed.
type Stored interface {
	// Digest is the same for equal texts, and for no others.
	Digest() uint64
	// Load reports false if the text is gone.
	Load() (text string, ok bool)
}

// Part is one text of an item.
type Part struct {
	Kind Kind
	// In names the part in a row's matched_in.
	In string
	// Label stands before a snippet from this part, as a file's name does.
	Label string
	// Stored, if set, takes the place of Text.
	Text   string
	Stored Stored
}

func (p Part) load() (string, bool) {
	if p.Stored != nil {
		return p.Stored.Load()
	}
	return p.Text, true
}

// Rule says whether an item is a match.
type Rule uint8

// The rules.
const (
	// ByWords makes it one if the query holds for its parts.
	ByWords Rule = iota
	// Match and NearOnly are for an app that has decided by a rule of its own.
	Match
	NearOnly
)

// Item is what a search knows of a note, a message or the like.
type Item struct {
	Parts []Part
	// When is zero for an item without a date.
	When time.Time
	Rule Rule
}

// Add adds a part, unless its text is empty.
func (i *Item) Add(kind Kind, in, text string) {
	if text != "" {
		i.Parts = append(i.Parts, Part{Kind: kind, In: in, Text: text})
	}
}

// Items are those that one search looks through. They are known by their numbers, from 0.
type Items struct {
	Count int
	// Describe fills in an empty item. It must be quick, and give the same each time.
	Describe func(number int, item *Item)
}

// ItemsOf describes the elements of a list.
func ItemsOf[T any](list []T, describe func(T, *Item)) Items {
	return Items{len(list), func(number int, item *Item) { describe(list[number], item) }}
}

func (items Items) get(number int) (item Item) {
	items.Describe(number, &item)
	return item
}
