package office

import (
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"

	"kairos/cmd/kairos-reader/internal/symbol"
	"kairos/cmd/kairos-reader/internal/webtext"
	"kairos/shared/reader"
)

// page is a document rewritten as HTML, so that tables, links, struck and hidden text read as they do in mail.
type page struct {
	strings.Builder
	// hasPictures also stands for charts.
	hasPictures bool
	// unknown counts, by their names, the elements that hold something which is not in the text.
	unknown map[string]int
	missing []reader.Gap
}

func (p *page) text(text string) { p.WriteString(html.EscapeString(text)) }

func (p *page) heading(text string) {
	p.WriteString("<br><div>[" + html.EscapeString(text) + "]</div>")
}

// inside puts what write writes between a tag, which can have attributes, and its end.
func (p *page) inside(tag string, write func()) {
	name, _, _ := strings.Cut(tag, " ")
	p.WriteString("<" + tag + ">")
	write()
	p.WriteString("</" + name + ">")
}

func linkTag(address string) string { return `a href="` + html.EscapeString(address) + `"` }

// gridTag keeps every row in its columns, however long its cells are.
const gridTag = "table " + webtext.GridAttribute

func (p *page) passOver(name string) {
	if p.unknown == nil {
		p.unknown = map[string]int{}
	}
	p.unknown[name]++
}

func (p *page) symbol(font string, code rune) {
	shown := symbol.Of(font, code)
	if shown == symbol.Unknown {
		p.passOver("symbol")
	}
	p.text(shown)
}

func (p *page) notes() (notes []string) {
	const mostKinds, longestName = 8, 30
	if p.hasPictures {
		notes = append(notes, "Its pictures and charts are not shown.")
	}
	var kinds []string
	for _, name := range slices.Sorted(maps.Keys(p.unknown)) {
		kinds = append(kinds, fmt.Sprintf("%.*s (%d)", longestName, name, p.unknown[name]))
	}
	if len(kinds) > mostKinds {
		kinds = append(kinds[:mostKinds], "and others")
	}
	if kinds != nil {
		notes = append(notes, "It has elements that Kairos cannot show: "+strings.Join(kinds, ", ")+".")
	}
	return notes
}

// reading refuses a document that is damaged before any of its text.
func (a *archive) reading(p *page) (reader.Reading, error) {
	text, err := webtext.Convert(p.String())
	if err != nil || (a.broken != nil && text.Visible == "") {
		return reader.Reading{}, reader.Damaged("an Office document")
	}
	reading := reader.Reading{Text: text.Visible, Notes: p.notes(), Missing: append(p.missing, a.gaps()...)}
	if text.WithHidden != "" {
		reading.Removed = []string{reader.HiddenText}
	}
	return reading, nil
}
