package finding

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"kairos/services/mail/index"
	"kairos/services/mail/store"
	"kairos/shared/api/across"
	"kairos/shared/list"
	"kairos/shared/text/safetext"
	"kairos/shared/text/search"
)

// mention is a name, an address or a domain in from or to, and the terms that were made of it.
// It is first looked for inside words too, and then narrowed by keepWhole: Mama is not Mamani.
type mention struct {
	name  string
	terms []search.Term
	// card is the name on the card that it was taken to mean, if any.
	card string
	// isWhole says that it counts only as a whole, and isPart that hits rest on a part of a word.
	isWhole, isPart bool
}

// mentionsIn keeps the words of a name together, since they mean one person.
func mentionsIn(args searchArgs) (all []*mention) {
	single := slices.Concat(search.Parse(args.Query, operators...)...)
	for _, given := range [][2]string{{"from", args.From}, {"to", args.To}} {
		terms := slices.Concat(inField(given[0], addressMarks.Replace(given[1]))...)
		if slices.ContainsFunc(terms, func(term search.Term) bool { return term.Not }) || strings.Contains(given[1], " OR ") {
			single = append(single, terms...)
		} else if terms != nil {
			all = append(all, &mention{name: strings.TrimSpace(given[1]), terms: terms})
		}
	}
	for _, term := range single {
		if term.Text = strings.Trim(term.Text, "<>"); term.Text != "" && (term.Field == "from" || term.Field == "to") {
			all = append(all, &mention{name: term.Text, terms: []search.Term{term}})
		}
	}
	return all
}

func (m *mention) isRuledOut() bool { return m.terms[0].Not }

// isOnePerson reports that a card or a whole address tells who is meant, whatever mail there is.
func (m *mention) isOnePerson() bool {
	return m.card != "" || slices.ContainsFunc(m.terms, func(term search.Term) bool {
		local, domain, _ := strings.Cut(term.Text, "@")
		return local != "" && strings.Contains(domain, ".")
	})
}

// isWholeIn reports that it means one person, or that somebody in this mail has it as a whole.
func (m *mention) isWholeIn(snapshot index.Snapshot) bool {
	if m.isOnePerson() {
		return true
	}
	for _, contents := range snapshot.Boxes {
		if slices.ContainsFunc(contents.Rows, m.isWhollyIn) {
			return true
		}
	}
	return false
}

// partiesOf gives the folded sender or recipients, where no line holds two people.
func (m *mention) partiesOf(r *index.Row) string {
	if m.terms[0].Field == "from" {
		return r.Sender.Search()
	}
	return r.Recipients.Search()
}

func (m *mention) isInside(r *index.Row) bool {
	return !slices.ContainsFunc(m.terms, func(term search.Term) bool { return !term.In(m.partiesOf(r)) })
}

// isWhollyIn wants the words of a name in one party. An address may stand on a line of its own.
func (m *mention) isWhollyIn(r *index.Row) bool {
	if !m.isInside(r) {
		return false
	}
	parties := m.partiesOf(r)
	var words []string
	for _, term := range m.terms {
		for word := range strings.FieldsSeq(term.Text) {
			if word = strings.Trim(word, "."); !strings.ContainsAny(word, "@.") {
				words = append(words, word)
			} else if !holdsAddress(parties, word) {
				return false
			}
		}
	}
	return slices.ContainsFunc(strings.Split(parties, "\n"), func(party string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !holdsWord(party, word) }) && m.mayBeCard(party)
	})
}

// mayBeCard keeps a nickname or a relation to its person: Mama is not "Mama Mia Pizza".
func (m *mention) mayBeCard(party string) bool {
	if m.card == "" || (across.Person{Name: m.name}).IsNamedIn(m.card) {
		return true
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(party, "<"), "<")
	name, _, _ = strings.Cut(name, "@")
	return across.Person{Name: name}.IsNamedIn(m.name, m.card)
}

// holdsAddress takes a whole address, its part before the @, or a domain with its subdomains.
func holdsAddress(parties, wanted string) bool {
	return slices.ContainsFunc(strings.Fields(addressMarks.Replace(parties)), func(address string) bool {
		address = strings.Trim(address, "()'.")
		local, domain, _ := strings.Cut(address, "@")
		return wanted == address || strings.TrimSuffix(wanted, "@") == local || strings.HasSuffix("."+domain, "."+strings.TrimPrefix(wanted, "@"))
	})
}

// holdsWord finds ines in ines84@, but not in martines@.
func holdsWord(text, word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	last, _ := utf8.DecodeLastRuneInString(word)
	for start := range text {
		if rest, found := strings.CutPrefix(text[start:], word); found {
			before, _ := utf8.DecodeLastRuneInString(text[:start])
			after, _ := utf8.DecodeRuneInString(rest)
			if !areOneWord(before, first) && !areOneWord(last, after) {
				return true
			}
		}
	}
	return false
}

func areOneWord(a, b rune) bool {
	isSpaced := func(r rune) bool {
		return unicode.In(r, unicode.L, unicode.M) && !across.IsWrittenWithoutSpaces(string(r))
	}
	return (isSpaced(a) && isSpaced(b)) || (unicode.IsDigit(a) && unicode.IsDigit(b))
}

// wholeMention is the mention that a term belongs to, if that counts only as a whole.
func (q query) wholeMention(term search.Term) *mention {
	for _, m := range q.mentions {
		if m.isWhole && slices.Contains(m.terms, term) {
			return m
		}
	}
	return nil
}

// keepWhole narrows the query, and divides its hits into those that stay and those that only resemble.
// A part of a word still finds mail where nobody has it as a whole.
func (q query) keepWhole(snapshot index.Snapshot, hits []*store.Message) (kept, resembling []*store.Message) {
	if q.mentions == nil {
		return hits, nil
	}
	for _, m := range list.Keep(q.mentions, (*mention).isRuledOut) {
		m.isWhole = m.isWholeIn(snapshot)
		if !m.isWhole {
			// As a part of a word it rules out more, and that does not come near either.
			hits = list.Keep(hits, func(r *store.Message) bool { return q.in(r.Box).admits(r.Row) })
		}
	}
	for _, m := range list.Drop(q.mentions, (*mention).isRuledOut) {
		m.isWhole = m.isWholeIn(snapshot)
		m.isPart = !m.isWhole && slices.ContainsFunc(hits, func(r *store.Message) bool { return m.isInside(r.Row) })
	}
	for _, r := range hits {
		if q.in(r.Box).admits(r.Row) {
			kept = append(kept, r)
		} else {
			resembling = append(resembling, r)
		}
	}
	return kept, resembling
}

// resemblingLine names what keepWhole took out.
func (q query) resemblingLine(resembling []*store.Message) []string {
	for _, m := range list.Drop(q.mentions, (*mention).isRuledOut) {
		if m.isWhole && slices.ContainsFunc(resembling, func(r *store.Message) bool { return m.isInside(r.Row) && !m.isWhollyIn(r.Row) }) {
			return []string{"mail " + m.terms[0].Field + " others, who only resemble " + safetext.Quote(m.name) + ": give their whole name or address"}
		}
	}
	return nil
}

// oneOfEach keeps the first message of each sender, or of each set of recipients.
func (q query) oneOfEach(rows []*store.Message) (firsts []*store.Message) {
	seen := map[string]bool{}
	for _, r := range rows {
		var parties string
		for _, m := range q.mentions {
			parties += m.partiesOf(r.Row)
		}
		if !seen[parties] {
			seen[parties] = true
			firsts = append(firsts, r)
		}
	}
	return firsts
}

// whyNoSelection keeps a write from reaching people whom a part of a word happened to find.
func (q query) whyNoSelection() string {
	for _, m := range q.mentions {
		if m.isPart {
			return safetext.Quote(m.name) + " is only a part of these names or addresses. For a selection, give a whole name, address or domain."
		}
	}
	return ""
}
