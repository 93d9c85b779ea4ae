// Package safetext keeps text from hiding something or posing as something else.
package safetext

import "strings"

// Line is Visible on one line of at most limit characters, for dialogs, summaries and terminals.
func Line(text string, limit int) string {
	return Shorten(strings.Join(strings.Fields(Visible(text)), " "), limit)
}

// Shorten cuts text to limit characters, the last of them an ellipsis.
func Shorten(text string, limit int) string {
	count := 0
	cut := 0
	for at := range text {
		count++
		if count == limit {
			cut = at
		} else if count > limit {
			return text[:cut] + "…"
		}
	}
	return text
}

// Quote sets a title into one of Kairos' sentences, in marks that the title cannot close.
func Quote(title string) string {
	return "“" + strings.NewReplacer("“", `'`, "”", `'`).Replace(Line(title, 120)) + "”"
}
