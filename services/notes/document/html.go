package document

import (
	"html"
	"slices"
	"strings"

	"kairos/shared/text/lazy"
)

// SpelledLinks writes each link's address after its text, for routes that would drop it.
func (d Document) SpelledLinks() Document {
	spell := func(spans Spans) (spelled Spans) {
		for i, span := range spans {
			link := span.Link
			span.Link = ""
			spelled = spelled.with(span.Text, span.Style)
			if link != "" && link != span.Text && (i+1 == len(spans) || spans[i+1].Link != link) {
				spelled = spelled.with(" ("+link+")", Style{})
			}
		}
		return spelled
	}
	d = slices.Clone(d)
	for i, line := range d {
		d[i].Spans = spell(line.Spans)
		d[i].Rows = nil
		for _, row := range line.Rows {
			var cells []Spans
			for _, cell := range row {
				cells = append(cells, spell(cell))
			}
			d[i].Rows = append(d[i].Rows, cells)
		}
	}
	return d
}

// ForScript is the document as far as a script can write it, with a sentence for each loss.
func (d Document) ForScript() (plain Document, downgraded []string) {
	for _, loss := range []struct {
		applies  bool
		sentence string
	}{
		{d.Count(Title, Heading, Subheading) > 0, "Titles and headings became large bold text."},
		{d.Count(Open, Ticked) > 0, "Checklist items became bullets that start with ☐ or ☑."},
		{d.Count(Table) > 0, "Tables became lines of text."},
		{d.Count(Quote, Divider) > 0, "Quotes and dividers became ordinary text."},
		{d.HasLinks(), "Links became text with the address in brackets."},
	} {
		if loss.applies {
			downgraded = append(downgraded, loss.sentence)
		}
	}
	for _, line := range d.SpelledLinks() {
		switch line.Kind {
		case Open:
			line.Kind = Bullet
			line.Spans = append(Spans{{Text: "☐ "}}, line.Spans...)
		case Ticked:
			line.Kind = Bullet
			line.Spans = append(Spans{{Text: "☑ "}}, line.Spans...)
		case Quote:
			line.Kind = Text
			line.Spans = append(Spans{{Text: "> "}}, line.Spans...)
		case Divider:
			line = Line{Spans: Spans{{Text: "———"}}}
		case Table:
			for _, row := range line.Rows {
				var joined Spans
				for _, cell := range row {
					joined = append(append(joined, Span{Text: " | "}), cell...)
				}
				plain = append(plain, Line{Spans: joined[min(1, len(joined)):]})
			}
			continue
		default:
		}
		plain = append(plain, line)
	}
	return plain, downgraded
}

var (
	listTags = [Ticked + 1][2]string{Dash: {`<ul class="Apple-dash-list">`, "</ul>"}, Bullet: {"<ul>", "</ul>"}, Numbered: {"<ol>", "</ol>"}}
	lineTags = [Ticked + 1]string{Title: "h1", Heading: "h2", Subheading: "h3", Code: "tt"}
)

// HTML is the body for a script to write. The document must come from ForScript.
func (d Document) HTML() string {
	var out strings.Builder
	var open []Kind
	closeTo := func(depth int) {
		for ; len(open) > depth; open = open[:len(open)-1] {
			out.WriteString(listTags[open[len(open)-1]][1])
		}
	}
	for _, line := range d {
		content := line.Spans.html(line.Kind != Code)
		if !line.Kind.IsItem() {
			closeTo(0)
			out.WriteString(tagged("div", tagged(lineTags[line.Kind], content)))
			continue
		}
		closeTo(line.Depth + 1)
		if len(open) > line.Depth && open[line.Depth] != line.Kind {
			closeTo(line.Depth)
		}
		for ; len(open) <= line.Depth; open = append(open, line.Kind) {
			out.WriteString(listTags[line.Kind][0])
		}
		out.WriteString(tagged("li", content))
	}
	closeTo(0)
	return KeepSpaces(out.String())
}

func tagged(tag, content string) string {
	if tag == "" {
		return content
	}
	return "<" + tag + ">" + content + "</" + tag + ">"
}

func (s Spans) html(withCode bool) string {
	if len(s) == 0 {
		return "<br>"
	}
	var out strings.Builder
	for _, span := range s {
		text := html.EscapeString(strings.ReplaceAll(span.Text, "\t", "    "))
		for i, on := range []bool{span.Code && withCode, span.Italic, span.Bold, span.Strike} {
			if on {
				text = tagged([]string{"tt", "i", "b", "strike"}[i], text)
			}
		}
		out.WriteString(text)
	}
	return out.String()
}

var collapsing = lazy.Regexp(`<(?:div|li|tt)> +|<[^>]*>| {2,}`)

// KeepSpaces protects the spaces that would collapse when HTML is written.
func KeepSpaces(source string) string {
	return collapsing().ReplaceAllStringFunc(source, func(match string) string {
		kept := strings.TrimRight(match, " ")
		return kept + strings.Repeat("&nbsp;", len(match)-len(kept))
	})
}
