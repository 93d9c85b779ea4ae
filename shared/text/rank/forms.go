package rank

import (
	"slices"
	"strings"
)

// irregular holds the common English forms that no stemmer ties together.
// A question has "did she buy" where the text has "bought".
const irregular = `become became|begin began begun|break broke broken|bring brought|build built|buy bought|catch caught|choose chose chosen|` +
	`come came|draw drew drawn|drink drank drunk|drive drove driven|eat ate eaten|fall fell fallen|feed fed|feel felt|fight fought|find found|` +
	`fly flew flown|forget forgot forgotten|freeze froze frozen|get got gotten|give gave given|go goes going went gone|grow grew grown|hang hung|` +
	`hear heard|hide hid hidden|hold held|keep kept|know knew known|lead led|learn learnt|leave left|lend lent|lose lost|make made|mean meant|` +
	`meet met|pay paid|ride rode ridden|run ran|say said|see saw seen|sell sold|send sent|shoot shot|show shown|sing sang sung|sit sat|` +
	`sleep slept|speak spoke spoken|spend spent|stand stood|steal stole stolen|swim swam swum|take took taken|teach taught|tell told|` +
	`think thought|throw threw thrown|understand understood|wake woke woken|wear wore worn|win won|write wrote written|` +
	`child children|foot feet|man men|mouse mice|person people|tooth teeth|woman women`

// endings stand for each other, though the stems differ: knives, luces, travaux, pagué.
var endings = [][2]string{{"fe", "ves"}, {"lf", "lves"}, {"z", "ces"}, {"ail", "aux"}, {"gar", "gue"}, {"car", "que"}, {"zar", "ce"}}

// particles stand before the ge of a German participle, as in abgeholt.
var particles = []string{"", "ab", "an", "auf", "aus", "ein", "mit", "um", "vor", "zu", "zuruck"}

// otherForms gives the forms of a word that its stems do not lead to. Most are no words, and so in no text.
func otherForms(text string) (forms []string) {
	stem := stemsOf(text)[0]
	for group := range strings.SplitSeq(irregular, "|") {
		if words := strings.Fields(group); slices.Contains(words, text) || words[0] == stem {
			forms = append(forms, words...)
		}
	}
	const shortestRest = 2
	for _, pair := range endings {
		for side, ending := range pair {
			if rest, hasIt := strings.CutSuffix(text, ending); hasIt && len(rest) >= shortestRest {
				forms = append(forms, rest+pair[1-side])
			}
		}
	}
	return append(forms, germanForms(text)...)
}

// germanForms gives the participles of an infinitive, and the infinitive of a participle.
func germanForms(text string) (forms []string) {
	const shortestRoot = 3
	for _, particle := range particles {
		verb, hasParticle := strings.CutPrefix(text, particle)
		if !hasParticle {
			continue
		}
		if root, isInfinitive := strings.CutSuffix(verb, "en"); isInfinitive && len(root) >= shortestRoot {
			forms = append(forms, particle+"ge"+root+"t", particle+"ge"+root+"et", particle+"ge"+verb)
		}
		for _, ending := range []string{"t", "et", "en"} {
			if root, hasIt := strings.CutSuffix(verb, ending); hasIt && strings.HasPrefix(root, "ge") && len(root) >= len("ge")+shortestRoot {
				forms = append(forms, particle+root[len("ge"):]+"en")
			}
		}
	}
	return forms
}
