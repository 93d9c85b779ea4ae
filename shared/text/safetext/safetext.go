// Package safetext keeps text from hiding something or posing as something else.
package safetext

import (
	"strings"
	"unicode"
)

const (
	nonJoiner = '\u200c'
	joiner    = '\u200d'
	blackFlag = '\U0001F3F4'
)

// Visible removes invisible and direction-changing characters, apart from those that an
// emoji or a script needs where they stand.
func Visible(text string) string {
	if !strings.ContainsFunc(text, isInvisible) {
		return text
	}
	runes := []rune(text)
	kept := make([]rune, 0, len(runes))
	for i := 0; i < len(runes); i++ {
		if flag := regionalFlag(runes[i:]); flag != nil {
			kept = append(kept, flag...)
			i += len(flag) - 1
		} else if !isInvisible(runes[i]) || isNeeded(runes, i) {
			kept = append(kept, runes[i])
		}
	}
	return string(kept)
}

func isInvisible(r rune) bool {
	if r <= unicode.MaxASCII {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

func isNeeded(runes []rune, i int) bool {
	if i == 0 {
		return false
	}
	before := runes[i-1]
	after := rune(0)
	if i+1 < len(runes) {
		after = runes[i+1]
	}
	switch runes[i] {
	case joiner, nonJoiner:
		betweenEmoji := before == '\ufe0f' && joins(after)
		return joins(before) || betweenEmoji
	case '\ufe0e', '\ufe0f':
		afterSymbol := unicode.In(before, unicode.S, unicode.P) && before > unicode.MaxASCII
		inKeycap := after == '\u20e3'
		return afterSymbol || inKeycap
	}
	return false
}

func joins(r rune) bool {
	return r > unicode.MaxASCII && !isInvisible(r) && !unicode.IsSpace(r) &&
		!unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Han)
}

// regionalFlag returns the flag of England, Scotland or Wales, which are spelled with the
// same invisible tag letters that can smuggle text.
func regionalFlag(runes []rune) []rune {
	const length, tags = 7, 0xE0000
	if runes[0] != blackFlag || len(runes) < length {
		return nil
	}
	var region strings.Builder
	for _, r := range runes[1:length] {
		region.WriteRune(r - tags)
	}
	switch region.String() {
	case "gbeng\x7f", "gbsct\x7f", "gbwls\x7f":
		return runes[:length]
	}
	return nil
}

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
