package message

import (
	"slices"
	"strings"

	"kairos/shared/reader"
	"kairos/shared/text/lazy"
)

var (
	// replyPrefix lacks VS, which marks a reply in Finnish and a forward in Danish and Norwegian.
	replyPrefix = lazy.Regexp(`(?i)^\s*(?:\[[^\]]*\]\s*)*(?:re|aw|sv|antw|antwort|odp|res|rif|r|ynt|vá|atb|απ|σχετ|отв|ответ|відп|השב|رد|ตอบ|trả lời|bls|回复|回覆|答复|答覆|返信|회신|답장)` +
		`(?:\[\d+\]|\(\d+\)|\^\d+)?\.?\s?[:：]`)
	// anyPrefix may be a forward's, in a language that we have no words for.
	anyPrefix = lazy.Regexp(`[:：]`)
	// forwardTag stands anywhere in the subject, also beside the original's reply prefix.
	forwardTag = lazy.Regexp(`(?i)[\[(]fwd?[\]):]`)
	// labelledAddress is a line such as From, in any language.
	labelledAddress = lazy.Regexp(`^\*?\pL[\pL\pM -]{0,25}\*?[:：].*\S@\S+\.\pL`)
	// outlookAnswer is how Outlook for Windows names the sender of the text below.
	outlookAnswer = lazy.Regexp(`\nFrom: [^\n]{1,200} \[mailto:[^\n]{1,200}\nSent: [^\n]{1,200}\n(?:(?:To|Cc): [^\n]{1,400}\n)+Subject: ([^\n]{1,400})`)
)

// Written is what the author wrote in a message, and names what it left out. Only a message
// that is surely a reply loses anything: what it quotes is then a repetition.
func Written(text string, head *Head) (visible string, left []string) {
	text = reader.Tidy(text)
	if !isReply(text, head) {
		return text, nil
	}
	return strip(text)
}

// WrittenTwice is Written for a message whose plain version opens otherwise. If that is a reply,
// so is the text, and what the author wrote in each is kept.
func WrittenTwice(text, plain string, head *Head) (visible string, left []string) {
	if plain == "" || !isReply(reader.Tidy(plain), head) {
		return Written(text, head)
	}
	visible, left = strip(reader.Tidy(text))
	if other, _ := strip(reader.Tidy(plain)); !strings.Contains(visible, other) {
		visible += "\n\n" + other
	}
	return visible, left
}

// isReply does not trust the reply headers alone, since forwards have them too.
func isReply(text string, head *Head) bool {
	switch {
	case forwardTag().MatchString(head.Subject):
		return false
	case replyPrefix().MatchString(head.Subject):
		return true
	case anyPrefix().MatchString(head.Subject):
		return false
	case len(head.Parents) > 0 && quotesWithMarks(text):
		return true
	}
	return answersUnderOwnSubject(text, head.Subject)
}

// quotesWithMarks looks for "Ines wrote:" above the first line with >, as only replies have it.
// Below a message's headers, it belongs to that message, which is then forwarded or bounced.
func quotesWithMarks(text string) bool {
	s := newStripper(text)
	for i := range s.lines {
		if count := s.intro(i); count > 0 {
			return s.isQuoted(i+count) || s.isQuoted(i+count+1)
		}
		if s.isQuoted(i) || s.opensMessage(i) {
			return false
		}
	}
	return false
}

// opensMessage also knows headers in other languages: two labelled addresses close together.
func (s *stripper) opensMessage(i int) bool {
	isHeader := func(line string) bool { return labelledAddress().MatchString(line[:min(len(line), longestIntro)]) }
	isForeign := isHeader(s.bare[i]) && slices.ContainsFunc(s.bare[i+1:min(i+headerLines, len(s.bare))], isHeader)
	return isForeign || s.startsHeaders(i) || forwardMark().MatchString(s.bare[i])
}

// answersUnderOwnSubject recognises a one-word answer in Outlook whose subject was rewritten. A
// forward keeps the original's subject, or says something of it.
func answersUnderOwnSubject(text, subject string) bool {
	const longestGreeting = 1
	above, _, found := strings.Cut(text, "\n\nFrom: ")
	if !found || len(strings.Fields(above)) > longestGreeting || subject == "" {
		return false
	}
	match := outlookAnswer().FindStringSubmatch(text)
	passesOn := slices.Contains([]string{"fyi", "fya", "info"}, strings.ToLower(strings.Trim(above, ".!:")))
	return match != nil && !passesOn && !strings.Contains(match[1], subject) && !strings.Contains(subject, Topic(match[1]))
}

// FollowsAnother reports that the message may answer or forward one.
func (h *Head) FollowsAnother() bool {
	return len(h.Parents) > 0 || anyPrefix().MatchString(h.Subject) || forwardTag().MatchString(h.Subject)
}

// Quotes reports any sign that a text holds a part of another message.
func Quotes(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, ">") || forwardMark().MatchString(line) || labelledAddress().MatchString(line) {
			return true
		}
	}
	return false
}

// IsForward goes by the subject's tag, or by the mark above the forwarded text.
func IsForward(subject, text string) bool {
	prefix, _, _ := strings.Cut(strings.ToLower(subject), ":")
	first, _, _ := strings.Cut(Quotation(text), "\n")
	return prefix == "fwd" || prefix == "fw" || forwardTag().MatchString(subject) || forwardMark().MatchString(strings.TrimLeft(first, "> "))
}

// Quotation is the end of a text from where it forwards a message, or only quotes one, with the
// line that leads up to that. It is empty if there is none.
func Quotation(text string) string {
	lines := strings.Split(strings.TrimRight(text, " \n"), "\n")
	start := len(lines)
	for start > 0 && (strings.HasPrefix(lines[start-1], ">") || strings.TrimSpace(lines[start-1]) == "") {
		start--
	}
	if start > 0 && start < len(lines) && strings.HasSuffix(strings.TrimSpace(lines[start-1]), ":") {
		start--
	}
	if forward := slices.IndexFunc(lines[:start], func(line string) bool { return forwardMark().MatchString(strings.TrimSpace(line)) }); forward >= 0 {
		start = forward
	}
	return strings.TrimSpace(strings.Join(lines[start:], "\n"))
}
