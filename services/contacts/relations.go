package contacts

import (
	"slices"
	"strings"

	"kairos/shared/api/across"
	"kairos/shared/text/fold"
)

var possessives = []string{"my", "our", "mein", "meine", "ma", "mon", "mi"}

// kinds holds, folded, the words that people use for a relation that Contacts has a label for.
var kinds = [][]string{
	{"mother", "mom", "mum", "mama", "mutter", "mere", "maman", "madre"},
	{"father", "dad", "papa", "vater", "pere", "padre"},
	{"sister", "schwester", "soeur", "hermana"},
	{"brother", "bruder", "frere", "hermano"},
	{"daughter", "tochter", "fille", "hija"},
	{"son", "sohn", "fils", "hijo"},
	{"wife", "frau", "femme", "esposa"},
	{"husband", "mann", "mari", "esposo"},
	{"manager", "boss", "chef", "chefin", "jefe", "jefa"},
}

// broader gives the labels under which a card can list a relative who has no label of that very kind.
var broader = map[string][]string{"wife": {"spouse", "partner"}, "husband": {"spouse", "partner"}, "spouse": {"wife", "husband", "partner"}, "partner": {"spouse", "wife", "husband"}}

func kindOf(word string) string {
	for _, words := range kinds {
		if slices.Contains(words, word) {
			return words[0]
		}
	}
	return word
}

// relatives gives the cards of those whom the user's own card lists under a label, as in "my mother".
// One who has no card gets one without an id. fit is the loosest by which a listed name fits its card.
func (b addressBook) relatives(relation string) (people []card, fit across.Fit) {
	fit = across.Wholly
	me := slices.IndexFunc(b.cards, func(c card) bool { return c.ID == b.me })
	if me < 0 {
		return nil, fit
	}
	words := strings.Fields(fold.Name(relation))
	if len(words) > 1 && slices.Contains(possessives, words[0]) {
		words = words[1:]
	}
	kind := kindOf(strings.Join(words, " "))
	for _, labels := range [][]string{{kind}, broader[kind]} {
		for _, related := range b.cards[me].RelatedNames {
			if kind == "" || strings.TrimSpace(related.Name) == "" || !slices.Contains(labels, kindOf(fold.Name(related.Label))) {
				continue
			}
			if named, byName := closestByName(mergeNamesakes(b.matching(related.Name)), related.Name); byName >= across.ByWords {
				people = append(people, named...)
				fit = min(fit, byName)
			} else {
				var withoutCard card
				withoutCard.Name = related.Name
				people = append(people, withoutCard)
			}
		}
		if people != nil {
			break
		}
	}
	return people, fit
}
