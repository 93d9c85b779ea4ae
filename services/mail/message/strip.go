package message

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"kairos/shared/list"
	"kairos/shared/reader"
)

// What Strip can leave out.
const (
	History   = "quoted history"
	Signature = "signature"
)

// Every look ahead is bounded by one of these, which keeps Strip linear.
const (
	longestIntro     = 400
	introLines       = 3
	headerLines      = 7
	longestSignature = 25
	longestFooter    = 5
	contextLines     = 4
	wrapWidth        = 70
)

type kind int

const (
	written kind = iota
	// cited is a quotation that no mail program introduced: its author chose it.
	cited
	quoted
	dropped
)

type stripper struct {
	lines []string
	// bare holds the lines without quotation marks and margins.
	bare  []string
	kinds []kind
	left  []string
}

func newStripper(text string) *stripper {
	s := &stripper{lines: strings.Split(text, "\n")}
	s.kinds = make([]kind, len(s.lines))
	for _, line := range s.lines {
		s.bare = append(s.bare, strings.TrimLeft(line, "> \t"))
	}
	return s
}

// strip takes history and signatures out of a reply. Answers between quoted lines stay, each
// with the end of the passage that it answers, and so does forwarded text. If nothing would
// remain, the whole text does.
func strip(text string) (visible string, left []string) {
	s := newStripper(text)
	end := s.markHistory()
	if s.pointsIntoHistory() {
		return text, nil
	}
	s.markSignatures(end)
	s.settleQuotes(end)
	var kept []string
	for i, line := range s.lines {
		if s.kinds[i] != dropped {
			kept = append(kept, line)
		}
	}
	if visible = reader.Tidy(strings.Join(kept, "\n")); visible == "" {
		return text, nil
	}
	return visible, s.left
}

// Unwrap takes off the quotation that Mail puts around a body that a script wrote.
func Unwrap(text string) string {
	lines := strings.Split(text, "\n")
	if s := (stripper{lines: lines[:1], bare: []string{strings.TrimLeft(lines[0], "> ")}}); s.intro(0) > 0 {
		return text
	}
	for i := 0; i < len(lines) && strings.HasPrefix(lines[i], ">"); i++ {
		lines[i] = strings.TrimPrefix(lines[i][1:], " ")
	}
	return strings.Join(lines, "\n")
}

func (s *stripper) isQuoted(i int) bool {
	return i >= 0 && i < len(s.lines) && strings.HasPrefix(strings.TrimLeft(s.lines[i], " "), ">")
}

func (s *stripper) drop(from, to int, what string) {
	for i := from; i < to; i++ {
		s.kinds[i] = dropped
	}
	s.left = list.AddNew(s.left, what)
}

// markHistory finds the quotations. It returns where the author's own part ends.
func (s *stripper) markHistory() int {
	quotes := cited
	lastOpening := s.lastOpening()
	for i := 0; i < len(s.lines); i++ {
		if s.bare[i] == "" && !s.isQuoted(i) {
			continue
		}
		if (s.isQuoted(i) && (quotes == quoted || (s.isQuoted(i-1) && s.bare[i-1] != ""))) || s.isSpill(i) {
			s.kinds[i] = quotes
			continue
		}
		intro := s.intro(i)
		// Above the mail program's own introduction, "The lawyer wrote:" is the author's.
		if intro > 0 && quotes == cited && i+intro <= lastOpening && !s.isDated(i, intro) {
			intro = 0
		}
		worded := strings.ContainsFunc(s.bare[i], unicode.IsLetter)
		headed := worded && (originalMark().MatchString(s.bare[i]) || s.startsHeaders(i))
		if worded && forwardMark().MatchString(s.bare[i]) {
			return i
		}
		next := i + max(intro, 1)
		if next < len(s.lines) && s.lines[next] == "" {
			next++
		}
		switch {
		case s.isQuoted(i) && (headed || intro > 0):
			quotes = quoted
			s.drop(i, i+max(intro, 1), History)
		case s.isQuoted(i):
			s.kinds[i] = quotes
		case intro > 0 && s.isQuoted(next):
			quotes = quoted
			s.drop(i, i+intro, History)
			i += intro - 1
		case headed && s.isPresented(i):
			return i
		case headed || (intro > 0 && s.isDated(i, intro)):
			// Without marks nothing shows where the quotation ends.
			for i > 0 && (s.lines[i-1] == "" || rule().MatchString(s.lines[i-1])) {
				i--
			}
			s.drop(i, len(s.lines), History)
			return i
		}
	}
	return len(s.lines)
}

// lastOpening is the last unquoted line at which a mail program starts history, or 0.
func (s *stripper) lastOpening() int {
	for i := len(s.lines) - 1; i > 0; i-- {
		if s.isQuoted(i) || s.bare[i] == "" {
			continue
		}
		if count := s.intro(i); (count > 0 && s.isDated(i, count)) || s.startsHeaders(i) {
			return i
		}
	}
	return 0
}

// pointsIntoHistory reports words such as "my answers are in red" above the history, which
// is then no mere repetition.
func (s *stripper) pointsIntoHistory() bool {
	start := slices.Index(s.kinds, dropped)
	if start < 0 {
		return false
	}
	return inlineHint().MatchString(strings.Join(s.lines[:start], " "))
}

// isSpill recognises the end of a long quoted line that was wrapped without a new mark.
func (s *stripper) isSpill(i int) bool {
	if s.isQuoted(i) || !s.isQuoted(i-1) || !s.isQuoted(i+1) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(s.lines[i])
	before := s.lines[i-1]
	return unicode.IsLower(first) && len(before) >= wrapWidth && !strings.ContainsAny(before[len(before)-1:], ".?!:")
}

func (s *stripper) joined(i, count int) string { return strings.Join(s.bare[i:i+count], " ") }

// intro counts the lines of an "On Monday, Ines wrote:" that starts at line i.
func (s *stripper) intro(i int) int {
	first := s.bare[i]
	if first == "" || len(first) > longestIntro {
		return 0
	}
	wraps := strings.ContainsAny(first, "0123456789") && (opensIntro().MatchString(first) || (clockTime().MatchString(first) && fullDate().MatchString(first)))
	for count := 1; count <= introLines && i+count <= len(s.lines); count++ {
		last := i + count - 1
		if count > 1 && (!wraps || len(s.bare[last]) > longestIntro || s.lines[last] == "" || s.opensOwnIntro(last)) {
			break
		}
		text := s.joined(i, count)
		if count > 1 && s.isQuoted(last) && !s.isQuoted(i) {
			// Only the bracket that closes a wrapped address may look like a quotation mark.
			if text = s.joined(i, count-1) + s.lines[last]; strings.Count(text, "<") != strings.Count(text, ">") {
				break
			}
		}
		if isIntro(text) {
			return count
		}
	}
	return 0
}

// opensOwnIntro reports that a line starts an introduction itself, and so continues no other.
func (s *stripper) opensOwnIntro(i int) bool {
	return isIntro(s.bare[i]) && opensIntro().MatchString(s.bare[i]) && fullDate().MatchString(s.bare[i])
}

// isIntro looks at the ending first, which rules out most lines cheaply.
func isIntro(text string) bool {
	colon := strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
	if colon && hasWrote(text) {
		return true
	}
	ending := strings.ToLower(strings.TrimRight(text, "- "))
	endsInVerb := slices.ContainsFunc(wroteVerbs, func(verb string) bool {
		return strings.HasSuffix(ending, " "+verb) || strings.HasSuffix(ending, ">"+verb)
	})
	endsInAddress := strings.Contains(text, "@") && endsInBox().MatchString(text) && (colon || hasWrote(text))
	return (endsInVerb || endsInAddress) && fullDate().MatchString(text) && clockTime().MatchString(text)
}

func hasWrote(text string) bool {
	words := " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }), " ") + " "
	return slices.ContainsFunc(wroteVerbs, func(verb string) bool { return strings.Contains(words, " "+verb+" ") }) ||
		slices.ContainsFunc(wroteUnspaced, func(verb string) bool { return strings.Contains(text, verb) })
}

// isDated tells a mail program's introduction from a sentence such as "In 1999 she wrote:".
func (s *stripper) isDated(i, count int) bool {
	text := s.joined(i, count)
	return mailbox().MatchString(text) || (clockTime().MatchString(text) && (fullDate().MatchString(text) || opensIntro().MatchString(text)))
}

// startsHeaders recognises the From, Sent, To and Subject lines that Outlook puts above a
// quotation. An itinerary's From and To lack an address and a subject.
func (s *stripper) startsHeaders(i int) bool {
	if !strings.ContainsAny(s.bare[i], ":：") || (!fromLabel().MatchString(s.bare[i]) && !otherLabel().MatchString(s.bare[i])) {
		return false
	}
	var from, addressed, timed, titled bool
	labels := 0
	for j, strays := i, 0; j < min(i+headerLines, len(s.lines)) && strays < 2; j++ {
		line := s.bare[j][:min(len(s.bare[j]), longestIntro)]
		isFrom := fromLabel().MatchString(line)
		strays++
		if isFrom || otherLabel().MatchString(line) {
			labels = labels + 1
			strays = 0
			timed = timed || clockTime().MatchString(line)
		}
		from = from || isFrom
		titled = titled || subjectLabel().MatchString(line)
		addressed = addressed || ((strays == 0 || wrappedAddress().MatchString(line)) && mailbox().MatchString(line))
	}
	return from && ((labels >= 3 && addressed) || (labels >= 4 && timed && titled) || (labels == 2 && addressed && timed))
}

// markSignatures looks at the end of each stretch that the author wrote.
func (s *stripper) markSignatures(end int) {
	for stop := end; stop > 0; {
		start := stop
		for start > 0 && s.kinds[start-1] == written {
			start--
		}
		s.markSignature(start, stop)
		stop = start - 1
	}
}

func (s *stripper) markSignature(start, stop int) {
	for i := max(start, stop-longestSignature); i < stop; i++ {
		footer := rule().MatchString(s.lines[i]) && i+1 < stop && stop-i <= longestFooter && listFooter().MatchString(s.lines[i+1])
		// A second pair of dashes shows that they divide the text, and do not end it.
		dashes := s.lines[i] == "--" && slices.Index(s.lines[start:stop], "--") == i-start && !slices.Contains(s.lines[i+1:stop], "--")
		if footer || (dashes && !slices.ContainsFunc(s.lines[i+1:stop], postscript().MatchString)) {
			s.drop(i, stop, Signature)
			stop = i
		}
	}
	for stop > start && s.lines[stop-1] == "" {
		stop--
	}
	if last := stop - 1; last >= start && len(s.bare[last]) <= longestIntro && sentFrom().MatchString(trailingLink().ReplaceAllString(s.bare[last], "")) {
		if last > start && rule().MatchString(s.lines[last-1]) {
			last--
		}
		s.drop(last, stop, Signature)
	}
}

// isAnnounced reports that the author leads up to the quotation at line i, as in "The clause reads:".
func (s *stripper) isAnnounced(i int) bool {
	for _, line := range slices.Backward(s.lines[max(0, i-2):i]) {
		if line != "" {
			return strings.HasSuffix(line, ":") || strings.HasSuffix(line, "：")
		}
	}
	return false
}

// isPresented reports that the headers at line i start a forwarded message: the author announces
// it, or it has a banner that is not known as a reply's.
func (s *stripper) isPresented(i int) bool {
	hasBanner := slices.ContainsFunc(s.lines[max(0, i-2):i], banner().MatchString)
	return hasBanner || s.isAnnounced(i)
}

// settleQuotes drops the quotations, but for those that the author's lines depend on.
func (s *stripper) settleQuotes(end int) {
	var answered [][]int
	var passage []int
	for i := range end {
		switch {
		case s.kinds[i] == quoted || s.kinds[i] == cited:
			passage = append(passage, i)
		case s.kinds[i] == written && s.lines[i] != "" && passage != nil:
			answered = append(answered, passage)
			passage = nil
		}
	}
	// A last quotation that the author announced, or put above the history, need not be from an earlier message.
	historyFollows := end < len(s.lines) || slices.ContainsFunc(passage, func(i int) bool { return s.kinds[i] == quoted })
	for _, i := range passage {
		if s.kinds[i] == quoted || (!historyFollows && !s.isAnnounced(passage[0])) {
			s.drop(i, i+1, History)
		}
	}
	for _, passage := range answered {
		room := 0
		if len(answered) > 1 {
			room = contextLines
		}
		for _, i := range slices.Backward(passage) {
			switch {
			case s.kinds[i] == cited:
			case s.bare[i] == "":
				s.kinds[i] = dropped
			case room > 0 && strings.Count(s.lines[i][:len(s.lines[i])-len(s.bare[i])], ">") <= 1:
				room--
			default:
				s.drop(i, i+1, History)
			}
		}
	}
}
