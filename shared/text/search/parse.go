package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"kairos/shared/text/fold"
)

// token is a word or a phrase as it was typed.
type token struct {
	term Term
	// isOr is true for a bare OR, which is an operator only between two terms.
	isOr bool
}

// Parse reads what a person typed. operators are those that the app knows besides: "from:"
// takes a word or a phrase, and "is:unread" stands alone. Whatever is no operator is text.
func Parse(text string, operators ...string) Query {
	var tokens []token
	for rest := strings.TrimSpace(text); rest != ""; rest = strings.TrimLeftFunc(rest, unicode.IsSpace) {
		var next token
		next, rest = cutToken(rest, operators)
		if next.term.Text != "" {
			tokens = append(tokens, next)
		}
	}
	var query Query
	for i := 0; i < len(tokens); i++ {
		joins := tokens[i].isOr && i > 0 && i+1 < len(tokens)
		if !joins {
			query = append(query, []Term{tokens[i].term})
			continue
		}
		i++
		last := len(query) - 1
		query[last] = append(query[last], tokens[i].term)
	}
	return query
}

// Without offers each operator:value of a text to take, and gives the text without those that it took.
// One in a phrase, after a minus or beside OR is no condition of its own, and is not offered.
func Without(text string, take func(operator, value string) bool) string {
	var typed []string
	for rest := strings.TrimSpace(text); rest != ""; rest = strings.TrimSpace(rest) {
		word, _ := cutWord(rest)
		// Whatever operator a word begins with, a phrase after it belongs to it.
		var operators []string
		if operator, value, _ := strings.Cut(strings.TrimPrefix(word, "-"), ":"); value != "" && closers[[]rune(word)[0]] == "" {
			operators = []string{operator + ":"}
		}
		_, after := cutToken(rest, operators)
		typed = append(typed, rest[:len(rest)-len(after)])
		rest = after
	}
	var kept []string
	for i, word := range typed {
		operator, value, _ := strings.Cut(word, ":")
		if phrase, _, isPhrase := cutPhrase(value); isPhrase {
			value = phrase
		}
		isBesideOr := slices.Contains(typed[max(i-1, 0):min(i+2, len(typed))], "OR")
		if value == "" || isBesideOr || !take(strings.ToLower(operator), value) {
			kept = append(kept, word)
		}
	}
	if len(kept) == len(typed) {
		return text
	}
	return strings.Join(kept, " ")
}

// Literal is the query for every word of a text that holds no operators, such as a name.
func Literal(text string) Query {
	var query Query
	for _, word := range fold.NewQuery(text) {
		query = append(query, []Term{{Text: word}})
	}
	return query
}

func cutToken(text string, operators []string) (next token, rest string) {
	if after, found := strings.CutPrefix(text, "-"); found && canBeExcluded(after) {
		next.term.Not = true
		text = after
	}
	word, afterWord := cutWord(text)
	for _, operator := range operators {
		field, value, _ := strings.Cut(operator, ":")
		if value != "" && strings.EqualFold(word, operator) {
			next.term.Field = field
			next.term.Text = value
			return next, afterWord
		}
		hasPrefix := len(text) >= len(operator) && strings.EqualFold(text[:len(operator)], operator)
		if value == "" && hasPrefix && strings.TrimSpace(text[len(operator):]) != "" {
			next.term.Field = field
			text = strings.TrimSpace(text[len(operator):]) // people type "from: Bo" too
			break
		}
	}
	if phrase, after, ok := cutPhrase(text); ok {
		next.term.Text = strings.Join(fold.NewQuery(phrase), " ")
		return next, after
	}
	word, rest = cutWord(text)
	next.isOr = word == "OR" && next.term == Term{}
	next.term.Text = strings.Join(fold.NewQuery(word), " ")
	return next, rest
}

// canBeExcluded leaves -5, --force and a dash between spaces as text.
func canBeExcluded(text string) bool {
	for _, first := range text {
		return unicode.IsLetter(first) || closers[first] != ""
	}
	return false
}

func cutWord(text string) (word, rest string) {
	end := strings.IndexFunc(text, unicode.IsSpace)
	if end < 0 {
		return text, ""
	}
	return text[:end], text[end:]
}

// closers holds the marks that can end a phrase, by the one that opens it. Keyboards mix them.
var closers = map[rune]string{
	'"': `"”“`, '“': `"”“`, '”': `"”“`, '„': `"”“`, '«': "»", '»': "«»", '「': "」", '‘': "’'", '\'': "’'",
}

// longestPhrase, in bytes, bounds the look for a closing mark, which is repeated for each opening one.
const longestPhrase = 2000

// cutPhrase wants a closing mark at the end of a word, so that an apostrophe or a mark for
// inches stays text.
func cutPhrase(text string) (phrase, rest string, ok bool) {
	opener, width := utf8.DecodeRuneInString(text)
	ends := closers[opener]
	if ends == "" {
		return "", "", false
	}
	inside := text[width:]
	for i, mark := range inside {
		if i > longestPhrase {
			break
		}
		if !strings.ContainsRune(ends, mark) {
			continue
		}
		after := strings.TrimLeft(inside[i+utf8.RuneLen(mark):], ",.;?!")
		following, _ := utf8.DecodeRuneInString(after)
		if after == "" || unicode.IsSpace(following) {
			return inside[:i], after, true
		}
	}
	return "", "", false
}
