package contacts

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"kairos/shared/fault"
	"kairos/shared/text/fold"
	"kairos/shared/text/lazy"
	"kairos/shared/text/safetext"
)

// edited removes first. Adding what the card has already changes at most its label.
func (l listField) edited(added, removed []string, label string) ([]labelledValue, error) {
	entries := slices.Clone(*l.entries)
	for _, text := range removed {
		at, err := l.find(entries, text)
		if err != nil {
			return nil, err
		}
		entries = slices.Delete(entries, at, at+1)
	}
	for _, text := range added {
		fresh, err := l.parse(text, label)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(entries, func(e labelledValue) bool { return l.same(e.text(), fresh.text()) })
		switch {
		case at < 0:
			fresh.Label = cmp.Or(fresh.Label, storedLabel("other"))
			entries = append(entries, fresh)
		case fresh.Label != "" && !strings.EqualFold(readableLabel(fresh.Label), readableLabel(entries[at].Label)):
			entries[at].Label = fresh.Label
		}
	}
	return entries, nil
}

// same compares two numbers, e-mail addresses or postal addresses, however they are written.
func (l listField) same(a, b string) bool {
	switch l.name {
	case "phone":
		return parseNumber(a).same(parseNumber(b)) && extension().FindString(a) == extension().FindString(b)
	case "email":
		return strings.EqualFold(a, b)
	}
	return slices.Equal(addressWords(a), addressWords(b))
}

var extension = lazy.Regexp(`(?i)(x|ext\.?|,|;)\s*\d+$`)

// addressWords are sorted, since countries order the parts of an address differently.
func addressWords(address string) []string {
	words := strings.FieldsFunc(fold.Text(address), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slices.Sort(words)
	return words
}

// find takes the entry as a preview shows it, its whole value, or its label.
func (l listField) find(entries []labelledValue, wanted string) (int, error) {
	label, value := l.cutLabel(wanted)
	label = readableLabel(storedLabel(label))
	var shown []string
	for _, e := range entries {
		shown = append(shown, e.String())
	}
	for _, matches := range []func(labelledValue) bool{
		func(e labelledValue) bool { return e.String() == wanted },
		func(e labelledValue) bool { return l.same(e.text(), wanted) },
		func(e labelledValue) bool { return strings.EqualFold(readableLabel(e.Label), wanted) },
		func(e labelledValue) bool {
			return strings.EqualFold(readableLabel(e.Label), label) && l.same(e.text(), value)
		},
	} {
		at := slices.IndexFunc(entries, matches)
		if at < 0 {
			continue
		}
		if slices.ContainsFunc(entries[at+1:], func(e labelledValue) bool { return matches(e) && e.String() != shown[at] }) {
			several := fault.New(fault.Ambiguous, "More than one %s of the card fits %s.", fault.Term(l.name), safetext.Quote(wanted))
			several.Candidates = shown
			return 0, several
		}
		return at, nil
	}
	return 0, fault.New(fault.NotFound, "The card has no %s %s.", fault.Term(l.name), safetext.Quote(wanted)).
		WithFix("It has: %s.", cmp.Or(strings.Join(shown, " | "), "none"))
}

var (
	leadingLabel  = lazy.Regexp(`(?s)^([^:;@<>]{1,60}?) *[:：]\s*(.+)$`)
	trailingLabel = lazy.Regexp(`(?s)^(.+?) *[(\[]([^()\[\]]{1,60})[)\]]$`)
	// wordsAround finds a label that nothing sets off from a number, as in "mobile 555 0100".
	wordsAround = lazy.Regexp(`^(?:(\pL[\pL\pM .-]*?)[ .,-]*)?([+(\p{Nd}].*[\p{Nd}#])(?:[ ,-]+(\pL[\pL\pM .-]*))?$`)
	// dialled allows the capitals of 1-800-FLOWERS, and an extension.
	dialled   = lazy.Regexp(`^[+(*#\p{Nd}][^\pL:]*(?:[A-Z][A-Z\d-]*)?(?:\s*(?i:x|ext\.?|extension|p|w)[\s\d,#]+)*$`)
	addressee = lazy.Regexp(`(?i)^(?:attn|attention|att|fao|c/o|care of|z\. ?hd|apt|suite|unit|floor|flat|p\.? ?o\.? box)\.?$`)
	// A comma without a space is a pause in dialling, as before the code of a conference.
	twoNumbers = lazy.Regexp(`(?:\d\D*){7}(?:[,;] | / | or | and )\D*(?:\d\D*){6,}\d$`)
	emailForm  = lazy.Regexp(`^(?:[^<>]*<)?([^\s<>@,;]+@[^\s<>@,;]+)>?$`)
)

// cutLabel reads "work: …" and "… (work)". An address can hold such words itself, as in
// "Attn: Ines" and "Frankfurt (Oder)", so in brackets only the built-in labels count there.
func (l listField) cutLabel(text string) (label, rest string) {
	hasLetters := func(word string) bool { return strings.ContainsFunc(word, unicode.IsLetter) }
	isBuiltIn := func(word string) bool { return storedLabel(word) != word }
	if parts := leadingLabel().FindStringSubmatch(text); parts != nil && hasLetters(parts[1]) {
		isOfAddress := l.name == "address" && (addressee().MatchString(parts[1]) || strings.ContainsAny(parts[1], ",\n"))
		if !isOfAddress {
			return parts[1], parts[2]
		}
	}
	if parts := trailingLabel().FindStringSubmatch(text); parts != nil && hasLetters(parts[2]) && (l.name != "address" || isBuiltIn(parts[2])) {
		return parts[2], parts[1]
	}
	if parts := wordsAround().FindStringSubmatch(text); parts != nil && l.name == "phone" {
		spellsNumber := parts[1] == "" && !isBuiltIn(parts[3]) && dialled().MatchString(text)
		if !spellsNumber && (parts[1] == "" || parts[3] == "") {
			return parts[1] + parts[3], parts[2]
		}
	}
	return "", text
}

func (l listField) parse(text, commonLabel string) (labelledValue, error) {
	text = strings.TrimPrefix(strings.TrimPrefix(safetext.Visible(text), "tel:"), "mailto:")
	label, text := l.cutLabel(text)
	e := labelledValue{Label: storedLabel(cmp.Or(label, commonLabel))}
	refusal := fault.New(fault.InvalidInput, "add_%s: %s is no %s.", fault.Term(l.name), safetext.Quote(text), fault.Term(l.name))
	switch l.name {
	case "phone":
		e.Value = text
		if twoNumbers().MatchString(text) {
			return e, fault.New(fault.InvalidInput, "add_phone: %s is more than one number.", safetext.Quote(text)).WithFix("Give each as an item of the list.")
		}
		if len(parseNumber(text).digits) < 3 || !dialled().MatchString(text) || strings.ContainsFunc(text, unicode.IsControl) {
			return e, refusal.WithFix("Write it as +1 617 555 0100, or with a label as work: +1 617 555 0100.")
		}
	case "email":
		parts := emailForm().FindStringSubmatch(text)
		if parts == nil {
			return e, refusal.WithFix("Give each address on its own, as ines@example.com or work: ines@example.com.")
		}
		e.Value = parts[1]
	default:
		if !e.setAddress(text) {
			return e, refusal.WithFix("Write all five parts, of which some can be empty: street; city; state; zip; country.")
		}
	}
	return e, nil
}

// setAddress keeps a text without parts whole, as the street: splitting it would be a guess.
func (e *labelledValue) setAddress(text string) (ok bool) {
	fields := []*string{&e.Street, &e.City, &e.State, &e.Zip, &e.Country}
	parts := strings.Split(text, ";")
	if len(parts) > 2 && len(parts) != len(fields) {
		return false
	}
	for i, part := range parts {
		*fields[i] = strings.TrimSpace(part)
	}
	return e.text() != ""
}

// storedLabel gives a built-in label as its token, since the plain word could become a custom label.
func storedLabel(label string) string {
	squeezed := strings.ReplaceAll(label, " ", "")
	if strings.EqualFold(squeezed, "cell") {
		squeezed = "mobile"
	}
	for token := range strings.FieldsSeq("Home Work Other Mobile Main HomeFAX WorkFAX OtherFAX Pager School") {
		if strings.EqualFold(token, squeezed) {
			return "_$!<" + token + ">!$_"
		}
	}
	return label
}
