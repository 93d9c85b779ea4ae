package rank

import (
	"bytes"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/hbollon/go-edlib"
)

// What an occurrence is worth, by how the text spells the word.
const (
	worthItself    = 1
	worthRespelt   = 0.9
	worthInflected = 0.8
	worthMistyped  = 0.6
	worthStart     = 0.35
	worthInside    = 0.2
	// From this worth on, a spelling is the word and not only like it.
	worthWhole = worthMistyped
)

// shortestPart is the length in bytes from which a word is looked for inside others.
const shortestPart = 4

func (w *word) allow(spelling wordID, worth float32) {
	w.spellings[spelling] = max(w.spellings[spelling], worth)
}

// spell finds the ways in which the texts have each word.
func (c *corpus) spell(words []*word) {
	c.allowJoined(words)
	for _, w := range words {
		c.allowExactly(w, w.text, worthItself)
		if w.isFiller {
			continue
		}
		c.allowInflected(w)
		c.allowOtherForms(w)
		if !c.isCommon(w) {
			c.allowInPieces(w)
		}
		if !c.isCommon(w) {
			c.allowMistyped(w)
		}
		c.allowAsPart(w, w.text)
	}
}

func (c *corpus) allowExactly(w *word, text string, worth float32) {
	if id, known := c.words.find(text, false); known {
		w.allow(id, worth)
	}
	if id, known := c.words.find(text, true); known {
		w.allow(id, worthRespelt)
	}
}

// isCommon reports that the word is in more texts than a typo would be.
func (c *corpus) isCommon(w *word) bool {
	const enough = 2
	count := len(w.inPieces)
	for spelling := range w.spellings {
		count += c.textsWith(spelling, enough)
	}
	return count >= enough
}

// allowJoined finds wifi for "wi fi" and "wi-fi", and a number whose groups the text divides otherwise.
func (c *corpus) allowJoined(words []*word) {
	for first := range words {
		whole := words[first].text
		for last := first + 1; last < len(words); last++ {
			isNumber := hasDigit(words[last-1].text) && hasDigit(words[last].text)
			isOneWord := words[last].typed == words[first].typed
			areFillers := words[first].isFiller || words[last].isFiller
			if !isNumber && !isOneWord && (last > first+1 || areFillers) {
				break
			}
			whole += words[last].text
			for _, w := range words[first : last+1] {
				c.allowExactly(w, whole, worthRespelt)
				if isNumber && len(whole) >= 2*shortestPart {
					c.allowAsPart(w, whole)
				}
			}
		}
	}
}

func (c *corpus) allowAsPart(w *word, text string) {
	isUnspaced := strings.ContainsFunc(text, isWrittenWithoutSpaces)
	if len(text) < shortestPart && !isUnspaced {
		return
	}
	// A national number starts with a zero where the international one has its country.
	const wholeNumber = 8
	if len(text) > wholeNumber {
		text = strings.TrimPrefix(text, "0")
	}
	for id := range c.words.holding(text) {
		switch spelling, _ := c.words.spelling(id); {
		case isUnspaced || (len(text) >= wholeNumber && hasDigit(text)):
			w.allow(id, worthInflected)
		case bytes.HasPrefix(spelling, []byte(text)):
			w.allow(id, worthStart)
		default:
			w.allow(id, worthInside)
		}
	}
}

var stemmers = [...]func(*snowballstem.Env) bool{english.Stem, german.Stem, french.Stem, spanish.Stem}

// umlauts makes Mueller what Müller is once it is folded.
var umlauts = strings.NewReplacer("ae", "a", "oe", "o", "ue", "u")

// stemsOf gives a stem for each language, since a short text does not tell which it is in.
func stemsOf(text string) (stems [len(stemmers)]string) {
	for i, stem := range stemmers {
		env := snowballstem.NewEnv(text)
		if i == 1 {
			env = snowballstem.NewEnv(umlauts.Replace(text))
		}
		stem(env)
		stems[i] = env.Current()
	}
	return stems
}

func (c *corpus) allowInflected(w *word) {
	const shortest = 3
	if len(w.text) < shortest || hasDigit(w.text) {
		return
	}
	stems := stemsOf(w.text)
	plain := umlauts.Replace(w.text)
	// Every form starts like the shortest stem, but for its last letter: city and cities.
	start := slices.MinFunc(stems[:], func(a, b string) int { return len(a) - len(b) })
	start = umlauts.Replace(start[:max(len(start)-1, min(len(start), 2))])
	for _, first := range slices.Compact([]string{w.text[:2], plain[:2], plain[:1] + "e"}) {
		for _, id := range c.words.byStart[first] {
			spelling, _ := c.words.spelling(id)
			if !startsAlike(spelling, start) {
				continue
			}
			if len(plain) > shortest && umlauts.Replace(string(spelling)) == plain {
				w.allow(id, worthRespelt)
			}
			for language, stem := range stemsOf(string(spelling)) {
				// The other languages' rules would tie many short English words together.
				if stem == stems[language] && (language == 0 || len(stem) > shortest) {
					w.allow(id, worthInflected)
				}
			}
		}
	}
}

func (c *corpus) allowOtherForms(w *word) {
	for _, form := range otherForms(w.text) {
		if id, known := c.words.find(form, false); known {
			w.allow(id, worthInflected)
		}
	}
}

// startsAlike passes over the e that stands for an umlaut.
func startsAlike(spelling []byte, start string) bool {
	for i, char := range spelling {
		switch {
		case start == "":
			return true
		case char == start[0]:
			start = start[1:]
		case char != 'e' || i == 0 || !strings.ContainsRune("aou", rune(spelling[i-1])):
			return false
		}
	}
	return start == ""
}

// allowMistyped takes one wrong letter, or two in a long word. In a very short one, any would make another word.
func (c *corpus) allowMistyped(w *word) {
	const shortest, long = 5, 9
	letters := utf8.RuneCountInString(w.text)
	if letters < shortest || len(w.text) > longestJoined || hasDigit(w.text) {
		return
	}
	most := 1
	if letters >= long {
		most = 2
	}
	worth := float32(worthMistyped)
	if len(w.inPieces) > 0 || c.hasAny(w) {
		worth = worthInside // the word as typed is there, so it may be meant
	}
	typed := byteSet([]byte(w.text))
	mostBytes := most * (len(w.text) + letters - 1) / letters
	for id := range wordID(len(c.words.ends)) {
		spelling, _ := c.words.spelling(id)
		if len(spelling) < len(w.text)-mostBytes || len(spelling) > len(w.text)+mostBytes {
			continue
		}
		// The distance is slow to work out, and most words have too many other letters.
		other := byteSet(spelling)
		mayBeClose := bits.OnesCount64(other&^typed) <= mostBytes && bits.OnesCount64(typed&^other) <= mostBytes
		if mayBeClose && edlib.OSADamerauLevenshteinDistance(w.text, string(spelling)) <= most {
			w.allow(id, worth)
		}
	}
}

func byteSet(word []byte) (set uint64) {
	for _, char := range word {
		set |= 1 << (char % 64)
	}
	return set
}

func (c *corpus) hasAny(w *word) bool {
	for spelling := range w.spellings {
		if c.textsWith(spelling, 1) > 0 {
			return true
		}
	}
	return false
}
