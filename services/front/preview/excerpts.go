package preview

import (
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"kairos/shared/api/change"
	"kairos/shared/text/safetext"
)

const (
	// longText is the length, in characters, above which a text is shown only where it differs.
	longText = 300
	// surroundings is how many unchanged bytes are shown on each side of a difference.
	surroundings = 40
)

// Excerpts replaces each change to a long text by the places where it differs.
func Excerpts(fields []change.Field) []change.Field {
	shown := []change.Field{}
	for _, field := range fields {
		field.From, field.To = safetext.Contrast(field.From, field.To)
		isLong := max(utf8.RuneCountInString(field.From), utf8.RuneCountInString(field.To)) > longText
		if isLong && field.From != "" && field.To != "" && field.From != field.To {
			shown = append(shown, differences(field)...)
		} else {
			shown = append(shown, field)
		}
	}
	return shown
}

// differences gives one field for each run of edits that lie close together. An ellipsis stands for unchanged text.
func differences(field change.Field) (found []change.Field) {
	from, to := field.From, field.To
	edits := editsOf(from, to)
	growth := 0 // by the edits so far, in bytes
	counted, characters := 0, 0
	for len(edits) > 0 {
		start := runeStart(from, edits[0].Start-surroundings)
		newStart := start + growth
		end := edits[0].End
		for len(edits) > 0 && edits[0].Start <= end+3*surroundings {
			end = edits[0].End
			growth += len(edits[0].New) - (edits[0].End - edits[0].Start)
			edits = edits[1:]
		}
		end = runeStart(from, end+surroundings)
		characters += utf8.RuneCountInString(from[counted:start])
		counted = start
		found = append(found, change.Field{Field: field.Field, At: characters + 1, From: excerpt(from, start, end), To: excerpt(to, newStart, end+growth)})
	}
	return found
}

// editsOf turns from into to. The library gives up after about a hundred changed characters, and makes
// one edit of all between. So a long text is first split at a passage that both have once.
func editsOf(from, to string) []udiff.Edit {
	const passage, tries = 3 * surroundings, 16
	for try := 0; try < tries && from != to && len(from) > 2*passage; try++ {
		// The middle is tried first, and then places all over the text.
		start := runeStart(from, (len(from)-passage)*(1+(tries/2+7*try)%tries)/(tries+1))
		end := runeStart(from, start+passage)
		shared := from[start:end]
		if strings.Count(from, shared) != 1 || strings.Count(to, shared) != 1 {
			continue
		}
		before, after, _ := strings.Cut(to, shared)
		edits := editsOf(from[:start], before)
		for _, edit := range editsOf(from[end:], after) {
			edits = append(edits, udiff.Edit{Start: end + edit.Start, End: end + edit.End, New: edit.New})
		}
		return edits
	}
	return udiff.Strings(from, to)
}

// runeStart moves an offset into the text, and back to the start of a character.
func runeStart(text string, offset int) int {
	offset = min(max(offset, 0), len(text))
	for offset > 0 && offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return offset
}

func excerpt(text string, start, end int) string {
	shown := text[start:end]
	if start > 0 {
		shown = "…" + shown
	}
	if end < len(text) {
		shown += "…"
	}
	return shown
}

// InPieces cuts a field whose values have over most characters. Its old value comes first, then its new one.
func InPieces(field change.Field, most int) (pieces []change.Field) {
	from, to := []rune(field.From), []rune(field.To)
	if len(from)+len(to) <= most {
		return []change.Field{field}
	}
	for len(from)+len(to) > 0 {
		old := min(len(from), most)
		fresh := min(len(to), most-old)
		pieces = append(pieces, change.Field{Field: field.Field, At: field.At, Continued: pieces != nil, From: string(from[:old]), To: string(to[:fresh])})
		from, to = from[old:], to[fresh:]
	}
	return pieces
}
