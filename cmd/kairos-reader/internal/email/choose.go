package email

import (
	"cmp"
	"strings"
	"unicode"

	"kairos/shared/text/lazy"
)

func joined(versions ...version) (all version) {
	var visible, withHidden []string
	hidesSome := false
	for _, one := range versions {
		visible = append(visible, one.Visible)
		withHidden = append(withHidden, cmp.Or(one.WithHidden, one.Visible))
		hidesSome = hidesSome || one.WithHidden != ""
		all.Marked = all.Marked || one.Marked
		all.rich = all.rich || one.rich
		all.otherOpening = cmp.Or(all.otherOpening, one.otherOpening)
	}
	all.Visible = strings.Join(visible, "\n\n")
	if hidesSome {
		all.WithHidden = strings.Join(withHidden, "\n\n")
	}
	return all
}

// The lengths, in different words, of texts such as "This message needs an HTML viewer".
const (
	usualPlaceholder   = 25
	longestPlaceholder = 80
)

// better chooses between two versions of one text. It needs no phrases: the plain one is taken
// only if it says all that the rich one does, which is what a mail program shows.
func better(simple, rich version) version {
	if simple.rich && !rich.rich {
		return better(rich, simple)
	}
	simpleWords := wordsOf(simple.Visible)
	richWords := wordsOf(rich.Visible)
	onlySimple := countMissing(simpleWords, wordsOf(cmp.Or(rich.WithHidden, rich.Visible)))
	onlyRich := countMissing(richWords, simpleWords)
	// HTML that is all pictures has little but a footer.
	dwarfsRich := onlySimple > usualPlaceholder && onlySimple > 3*len(richWords)
	simpleSaysMore := (onlySimple > longestPlaceholder || dwarfsRich) && onlySimple > len(simpleWords)/2
	richSaysMore := onlyRich > 0 || rich.Marked || rich.WithHidden != "" || hasOtherLinks(rich.Visible, simple.Visible)
	switch {
	case !richSaysMore || (len(richWords) == 0 && rich.WithHidden == "" && len(simpleWords) > 0):
		return simple
	case simpleSaysMore:
		return joined(simple, rich)
	}
	isMuchTheSame := onlyRich < len(richWords)/4
	if isMuchTheSame && opensOtherwise(simple.Visible, rich.Visible) {
		rich.otherOpening = simple.Visible
	}
	return rich
}

// opensOtherwise reports that the first lines have no word in common.
func opensOtherwise(text, other string) bool {
	opening := func(text string) map[string]bool {
		line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
		return wordsOf(line)
	}
	words := opening(text)
	return len(words) > 0 && countMissing(words, opening(other)) == len(words)
}

var webAddress = lazy.Regexp(`https?://[^\s<>()]+`)

// wordsOf takes each character as a word in the scripts that have no spaces.
func wordsOf(text string) map[string]bool {
	words := map[string]bool{}
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(webAddress().ReplaceAllString(text, " ")), isGap) {
		if !strings.ContainsFunc(word, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) }) {
			words[word] = true
			continue
		}
		for _, r := range word {
			words[string(r)] = true
		}
	}
	return words
}

func countMissing(words, from map[string]bool) (count int) {
	for word := range words {
		if !from[word] {
			count++
		}
	}
	return count
}

func hasOtherLinks(text, other string) bool {
	links := func(text string) map[string]bool {
		found := map[string]bool{}
		for _, address := range webAddress().FindAllString(text, -1) {
			found[strings.TrimRight(address, "/.,]")] = true
		}
		return found
	}
	return countMissing(links(text), links(other)) > 0
}
