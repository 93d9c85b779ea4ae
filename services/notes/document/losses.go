package document

import (
	"errors"
	"strings"

	"kairos/shared/list"
	"kairos/shared/text/lazy"
)

// Reading a line's styles costs its marks times its length, and writing a table its width times
// its height. These limits keep both linear.
const (
	mostMarks         = 500
	longLine          = 20_000
	mostMarksWhenLong = 100
	mostCells         = 100_000
)

var (
	errTooManyMarks = errors.New("a line has more than 500 marks of style or link, or more than 100 in over 20,000 bytes")
	errTooManyCells = errors.New("a table has more than 100,000 cells")
)

// isTooDense counts a run of one mark once, and leaves out what is escaped or within a word.
func isTooDense(line string) bool {
	most := mostMarks
	if len(line) > longLine {
		most = mostMarksWhenLong
	}
	if len(line) <= most {
		return false
	}
	marks := 0
	for i := 0; i < len(line); i++ {
		switch char := line[i]; char {
		case '\\':
			i++
		case '[', '<':
			marks++
		case '*', '_', '~', '`':
			goesOn := i > 0 && line[i-1] == char
			withinWord := char == '_' && i > 0 && i+1 < len(line) && isAlphanumeric(line[i-1]) && isAlphanumeric(line[i+1])
			if !goesOn && !withinWord {
				marks++
			}
		}
	}
	return marks > most
}

func isAlphanumeric(char byte) bool {
	return (char|0x20 >= 'a' && char|0x20 <= 'z') || (char >= '0' && char <= '9')
}

var (
	// literal is what stands for itself: an escaped mark, or code.
	literal       = lazy.Regexp("\\\\.|`[^`]*`")
	breakTag      = lazy.Regexp(`(?i)<br\s*/?>`)
	htmlTag       = lazy.Regexp(`(?i)</?(?:a|b|i|u|s|p|em|strong|del|ins|sup|sub|mark|span|div|img|code|kbd|details|summary|table|h[1-6]|ul|ol|li)(?:\s[^<>]*)?/?>|<!--`)
	imageLink     = lazy.Regexp(`!\[[^\]]*\]\(`)
	deepHeading   = lazy.Regexp(`^ {0,3}#{4,6}\s`)
	footnote      = lazy.Regexp(`\[\^[^\]\s]+\]`)
	linkLabel     = lazy.Regexp(`^ {0,3}\[[^\]^]+\]:\s*\S+[:/]`)
	formula       = lazy.Regexp(`\$\$|\$[^$\s][^$]*[\^_{][^$]*\$`)
	highlight     = lazy.Regexp(`(?:^|\s)==[^=\s][^=]*==`)
	nestedQuote   = lazy.Regexp(`^ {0,3}> ?>`)
	callout       = lazy.Regexp(`^ {0,3}> ?\[![A-Za-z]+\]`)
	alignedColumn = lazy.Regexp(`-:\s*(?:\||$)`)
)

// noteLosses looks at a line outside code blocks.
func (r *markdownReader) noteLosses(line string) {
	if isTooDense(line) {
		r.err = errTooManyMarks
		return
	}
	if !strings.ContainsAny(line, "<>[#$=") {
		return
	}
	line = literal().ReplaceAllString(line, " ")
	r.lose(htmlTag().MatchString(line), "HTML tags stayed as text.")
	r.lose(imageLink().MatchString(line), "Images became links.")
	r.lose(deepHeading().MatchString(line), "Headings below the third level became subheadings.")
	r.lose(footnote().MatchString(line), "Footnotes stayed as text.")
	r.lose(linkLabel().MatchString(line), "Links by reference stayed as text.")
	r.lose(formula().MatchString(line), "Formulas stayed as text.")
	r.lose(nestedQuote().MatchString(line), "Quotes within quotes became one level.")
	r.lose(callout().MatchString(line), "Callouts became quotes that start with their label.")
	r.lose(highlight().MatchString(line), "Highlights stayed as text between equals signs.")
}

func (r *markdownReader) lose(applies bool, sentence string) {
	if applies {
		r.losses = list.AddNew(r.losses, sentence)
	}
}

// Losses gives a sentence for each thing in the Markdown that Notes has no style for. The error
// names a limit that it is past.
func Losses(source string) ([]string, error) {
	r := readMarkdown(source)
	return r.losses, r.err
}

// cutAtBreaks splits a line at each <br> that is neither escaped nor in code.
func cutAtBreaks(line string) (parts []string) {
	if !strings.Contains(line, "<") {
		return []string{line}
	}
	masked := literal().ReplaceAllStringFunc(line, func(match string) string { return strings.Repeat("x", len(match)) })
	start := 0
	for _, at := range breakTag().FindAllStringIndex(masked, -1) {
		parts = append(parts, line[start:at[0]])
		start = at[1]
	}
	if parts != nil && strings.TrimSpace(line[start:]) == "" {
		return parts
	}
	return append(parts, line[start:])
}
