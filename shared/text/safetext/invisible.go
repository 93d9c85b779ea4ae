package safetext

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"
)

const (
	wordBreak  = '\u200b'
	nonJoiner  = '\u200c'
	joiner     = '\u200d'
	textStyle  = '\ufe0e'
	emojiStyle = '\ufe0f'
	keycap     = '\u20e3'
	blackFlag  = '\U0001F3F4'
)

// Visible removes invisible and direction-changing characters, apart from those that an
// emoji or a script needs where they stand. Every kind of line break becomes a newline.
func Visible(text string) string {
	if !strings.ContainsFunc(text, IsInvisible) {
		return text
	}
	var kept strings.Builder
	for shown := range stretches(text) {
		kept.WriteString(shown)
	}
	return kept.String()
}

// Contrast is Visible for the old and the new value of a field. Where a change drops or adds
// invisible characters, both values name theirs, or the change would look like none.
func Contrast(from, to string) (shownFrom, shownTo string) {
	if !strings.ContainsFunc(from+to, IsInvisible) {
		return from, to
	}
	shownFrom, hiddenFrom := withHiddenNamed(from)
	shownTo, hiddenTo := withHiddenNamed(to)
	looksUnchanged := Visible(from) == Visible(to)
	if from == to || (slices.Equal(hiddenFrom, hiddenTo) && !looksUnchanged) {
		return Visible(from), Visible(to)
	}
	return shownFrom, shownTo
}

// withHiddenNamed gives only their number, since their codes could spell a message.
func withHiddenNamed(text string) (named string, all []rune) {
	var out strings.Builder
	for shown, hidden := range stretches(text) {
		out.WriteString(shown)
		if len(hidden) == 1 {
			out.WriteString("⟨invisible character⟩")
		} else if len(hidden) > 1 {
			fmt.Fprintf(&out, "⟨%d invisible characters⟩", len(hidden))
		}
		all = append(all, hidden...)
	}
	return out.String(), all
}

// stretches divides text into what is shown, each with the hidden characters that follow it.
func stretches(text string) iter.Seq2[string, []rune] {
	return func(yield func(string, []rune) bool) {
		runes := []rune(lineBreaks.Replace(text))
		for start := 0; start < len(runes); {
			end := start
			for end < len(runes) && !hides(runes, end) {
				end += max(1, flagLength(runes[end:]))
			}
			next := end
			for next < len(runes) && hides(runes, next) {
				next++
			}
			if !yield(string(runes[start:end]), runes[end:next]) {
				return
			}
			start = next
		}
	}
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\v", "\n", "\f", "\n", "\u0085", "\n")

// IsInvisible holds for the characters that Visible may remove.
func IsInvisible(r rune) bool {
	if r <= unicode.MaxASCII {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, r) // such as the Arabic number sign, which is drawn
}

func hides(runes []rune, i int) bool {
	if !IsInvisible(runes[i]) {
		return false
	}
	var before, after rune
	if i > 0 {
		before = runes[i-1]
	}
	if i+1 < len(runes) {
		after = runes[i+1]
	}
	joinsEmoji := runes[i] == joiner && (isEmoji(before) || before == emojiStyle) && isEmoji(after)
	// Nothing needs two in a row, and a row of them can spell anything.
	if i > 0 && IsInvisible(before) {
		return !joinsEmoji
	}
	return !joinsEmoji && !isNeeded(before, runes[i], after)
}

func isNeeded(before, r, after rune) bool {
	switch {
	case r == joiner || r == nonJoiner:
		return isShaped(before) || isShaped(after)
	case r == textStyle || r == emojiStyle:
		return isEmoji(before) || after == keycap
	case r == wordBreak:
		return hasNoSpaces(before) && hasNoSpaces(after)
	case unicode.Is(unicode.Mongolian, r):
		return unicode.Is(unicode.Mongolian, before)
	case unicode.Is(unicode.Variation_Selector, r):
		// It picks one form of a character, as many Japanese names need.
		isStandardised := r < textStyle && before > unicode.MaxLatin1 && unicode.In(before, unicode.Sm, unicode.Myanmar)
		return isStandardised || unicode.Is(unicode.Han, before)
	case unicode.Is(unicode.Egyptian_Hieroglyphs, r):
		return unicode.Is(unicode.Egyptian_Hieroglyphs, before)
	}
	return false
}

func isEmoji(r rune) bool {
	return r > unicode.MaxASCII && (unicode.Is(unicode.S, r) || strings.ContainsRune("‼⁉ℹ〰〽", r) || isInEmojiBlocks(r))
}

// isInEmojiBlocks also holds for emoji that are newer than Go's tables.
func isInEmojiBlocks(r rune) bool { return r >= 0x1F000 && r <= 0x1FAFF }

// isShaped holds for the scripts whose letters change with their neighbours, such as Arabic and those of India.
func isShaped(r rune) bool {
	const firstHebrew = 0x0590
	return r >= firstHebrew && !IsInvisible(r) && unicode.In(r, unicode.L, unicode.M, unicode.Nd) &&
		!unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

// hasNoSpaces holds for the scripts that mark the end of a word with wordBreak.
func hasNoSpaces(r rune) bool {
	return unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// flagLength is 0 unless runes start with the flag of England, Scotland or Wales. Those are
// spelled with the same invisible tag letters that can smuggle text.
func flagLength(runes []rune) int {
	const length, tags = 7, 0xE0000
	if runes[0] != blackFlag || len(runes) < length {
		return 0
	}
	var region strings.Builder
	for _, r := range runes[1:length] {
		region.WriteRune(r - tags)
	}
	switch region.String() {
	case "gbeng\x7f", "gbsct\x7f", "gbwls\x7f":
		return length
	}
	return 0
}
