package document

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"kairos/shared/text/lazy"
)

// Markdown writes the document so that FromMarkdown, and Notes, read the same text from it.
func (d Document) Markdown() string { return strings.ReplaceAll(d.markdown(), innerBreak, " ") }

// MarkdownToRead also shows the line breaks within list items and cells, which Notes cannot be sent.
func (d Document) MarkdownToRead() string {
	return strings.ReplaceAll(d.markdown(), innerBreak, "<br>")
}

func (d Document) markdown() string {
	var out []string
	var numbers []int
	for i := 0; i < len(d); i++ {
		line := d[i]
		if !line.Kind.IsItem() {
			numbers = nil
		}
		switch {
		case line.Kind == Code:
			end := i + 1
			for end < len(d) && d[end].Kind == Code {
				end++
			}
			out = append(out, codeBlock(d[i:end]))
			i = end - 1
		case line.Kind == Table:
			out = append(out, markdownTable(line.Rows))
		case line.Kind == Image:
			out = append(out, "![image](attachment)")
		case line.Kind == Divider:
			out = append(out, "---")
		case line.Kind.IsItem():
			numbers = append(numbers, make([]int, line.Depth+1)...)[:line.Depth+1]
			marker := prefixes[line.Kind]
			numbers[line.Depth]++
			if line.Kind == Numbered {
				marker = strconv.Itoa(numbers[line.Depth]) + ". "
			} else {
				numbers[line.Depth] = 0
			}
			out = append(out, strings.TrimRight(strings.Repeat("    ", line.Depth)+marker+defused(strings.TrimLeft(line.Spans.markdown(), " \t")), " "))
		default:
			out = append(out, prefixes[line.Kind]+defused(line.Spans.markdown()))
		}
	}
	return strings.Join(out, "\n")
}

// SurvivesMarkdown reports whether the text, the ticks and the link addresses all come back
// from the document's Markdown.
func (d Document) SurvivesMarkdown() bool {
	again := FromMarkdown(d.Markdown())
	return again.Gist() == d.Gist() && again.Ticks() == d.Ticks() && slices.Equal(again.addresses(), d.addresses())
}

// addresses lists the links' addresses as Markdown spells them. In code, each is its own text.
func (d Document) addresses() (all []string) {
	for _, line := range d {
		for _, span := range slices.Concat(line.cells()...) {
			if address := inAddress.Replace(span.Link); address != "" && line.Kind != Code && gist(span.Text) != "" {
				all = append(all, address)
			}
		}
	}
	return slices.Compact(all)
}

var prefixes = [...]string{
	Title: "# ", Heading: "## ", Subheading: "### ", Quote: "> ", Dash: "- ", Bullet: "* ", Open: "- [ ] ", Ticked: "- [x] ",
}

var (
	blockStart  = lazy.Regexp(`^(\s*)(#+(?:\s|$)|[>|]|[-+*](?:\s|$)|[-=:][-=:|\s]*$|\[[ xX]\](?:[^(]|$)|\[(?:\\.|[^\]\\])*\]:)`)
	numberStart = lazy.Regexp(`^(\s*\d+)([.)](?:\s|$))`)
	closingHash = lazy.Regexp(`(\s)(#+)$`)
)

// defused keeps text from being read as the start of a heading, list, quote or table.
func defused(line string) string {
	for _, pattern := range []*regexp.Regexp{blockStart(), numberStart(), closingHash()} {
		line = pattern.ReplaceAllString(line, `$1\$2`)
	}
	return line
}

func fenceFor(text string, least int) string {
	run := 0
	for i := range len(text) {
		run++
		if text[i] != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

func codeBlock(lines Document) string {
	var code strings.Builder
	for _, line := range lines {
		code.WriteString(line.Spans.String() + "\n")
	}
	fence := fenceFor(code.String(), 3)
	return fence + "\n" + code.String() + fence
}

var onlyDashes = lazy.Regexp(`^[-:]+$`)

func markdownTable(rows [][]Spans) string {
	width := len(slices.MaxFunc(rows, func(a, b []Spans) int { return len(a) - len(b) }))
	var out []string
	for _, row := range rows {
		cells := make([]string, width)
		for i, cell := range row {
			cells[i] = onlyDashes().ReplaceAllString(strings.ReplaceAll(strings.TrimSpace(cell.markdown()), "|", `\|`), `\$0`)
		}
		out = append(out, "| "+strings.Join(cells, " | ")+" |")
	}
	return strings.Join(slices.Insert(out, 1, "|"+strings.Repeat(" --- |", width)), "\n")
}

// markdown keeps as much style as Markdown can spell. Its marks do not work everywhere, as
// between a full stop and a letter, and then the text matters more than its style.
func (s Spans) markdown() string {
	text := strings.TrimRight(s.String(), " \t")
	isStyled := slices.ContainsFunc(s, func(span Span) bool { return span.Style != Style{} })
	notWord := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, w := range []inlineWriter{{"*", unicode.IsSpace}, {"_", unicode.IsSpace}, {"*", notWord}, {"", nil}} {
		written := strings.TrimRight(w.links(s), " \t")
		readsRight := func(read Spans) bool { return strings.TrimRight(read.String(), " \t") == text }
		notesReadsRight := !strings.Contains(written, "*") || readsRight(readInlineAs(notesReadsIt, written))
		// A dense line's styles cannot be checked. They are shown all the same, and do not survive Markdown.
		if (isStyled && isTooDense(written)) || (notesReadsRight && readsRight(readInline(written))) {
			return written
		}
	}
	return anyMark().ReplaceAllString(text, `\$0`)
}

// inlineWriter writes no emphasis at all if it has no mark for italics.
type inlineWriter struct {
	italic string
	// outside says which characters at the ends of a run stay outside its marks.
	outside func(rune) bool
}

func writeRuns[K comparable](spans Spans, key func(Style) K, write func(K, Spans) string) string {
	var out strings.Builder
	for value, run := range runs(spans, key) {
		out.WriteString(write(value, run))
	}
	return out.String()
}

var (
	inAddress = strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`, " ", "%20", "\t", "%09", "\n", "", "\r", "", "<", "%3C", ">", "%3E")
	brackets  = strings.NewReplacer("[", `\[`, "]", `\]`)
)

func (w inlineWriter) links(spans Spans) string {
	// Brackets are harmless on a line that has nothing like a link.
	guardBrackets := strings.Contains(spans.String(), "](") || Document{{Spans: spans}}.HasLinks()
	return writeRuns(spans, func(s Style) string { return s.Link }, func(link string, part Spans) string {
		written := w.emphasis(part, 0, guardBrackets)
		if link != "" {
			return "[" + written + "](" + inAddress.Replace(link) + ")"
		}
		if before, found := strings.CutSuffix(written, "!"); found && guardBrackets {
			return before + `\!`
		}
		return written
	})
}

func (w inlineWriter) emphasis(spans Spans, level int, guardBrackets bool) string {
	marks := []string{"~~", "**", w.italic}
	if level == len(marks) || w.italic == "" {
		return writeRuns(spans, func(s Style) bool { return s.Code }, func(code bool, part Spans) string {
			if code {
				return codeSpan(part.String())
			}
			if guardBrackets {
				return brackets.Replace(escaped(part.String()))
			}
			return escaped(part.String())
		})
	}
	return writeRuns(spans, func(s Style) bool { return []bool{s.Strike, s.Bold, s.Italic}[level] }, func(on bool, part Spans) string {
		if !on {
			return w.emphasis(part, level+1, guardBrackets)
		}
		text := part.String()
		start := len(text) - len(strings.TrimLeftFunc(text, w.outside))
		end := max(start, len(strings.TrimRightFunc(text, w.outside)))
		inner := func(from, to int) string { return w.emphasis(part.between(from, to), level+1, guardBrackets) }
		if start == end {
			return inner(0, len(text))
		}
		return inner(0, start) + marks[level] + inner(start, end) + marks[level] + inner(end, len(text))
	})
}

// between cuts by offsets into the text.
func (s Spans) between(from, to int) (part Spans) {
	for _, span := range s {
		size := len(span.Text)
		part = part.with(span.Text[min(max(from, 0), size):min(max(to, 0), size)], span.Style)
		from = from - size
		to = to - size
	}
	return part
}

func codeSpan(code string) string {
	fence := fenceFor(code, 1)
	if strings.Trim(code, "` ") != code && strings.TrimSpace(code) != "" {
		code = " " + code + " "
	}
	return fence + code + fence
}

var (
	anyMark = lazy.Regexp("[\\\\*_`\\[\\]<~&]")
	// likelyMark also matches an underscore within a word, which is none and stays as it is.
	likelyMark = lazy.Regexp("[\\\\*`~_]|[\\pL\\pN](?:_[\\pL\\pN]+)+|<[\\pL/!?]|&#?[[:alnum:]]+;")
)

// escaped leaves alone what no parser takes for a mark, so that the text stays readable.
func escaped(text string) string {
	if !strings.ContainsAny(text, "\\*`~_<&") {
		return text
	}
	return likelyMark().ReplaceAllStringFunc(text, func(match string) string {
		if strings.ContainsAny(match[:1], "\\*`~_<&") {
			return `\` + match
		}
		return match
	})
}
