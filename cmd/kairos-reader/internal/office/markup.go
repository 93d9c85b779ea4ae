package office

import (
	"fmt"
	"html"
	"strconv"
	"strings"

	"kairos/cmd/kairos-reader/internal/webtext"
	"kairos/shared/reader"
	"kairos/shared/text/lazy"
)

// markup rewrites Word's and PowerPoint's XML as HTML, so that tables, links, struck and hidden
// text read as they do in mail. Both use the same names for paragraphs, runs and tables.
type markup struct {
	strings.Builder
	targets   map[string]string
	numbering *numbering
	// hasPictures also stands for charts and diagrams.
	hasPictures bool
	// hasImport is for a text that Word converts only when it opens the file.
	hasImport bool
}

func (a *archive) reading(m *markup) (reader.Reading, error) {
	text, err := webtext.Convert(m.String())
	if err != nil || a.damaged {
		return reader.Reading{}, reader.Damaged("an Office document")
	}
	reading := reader.Reading{Text: text.Visible}
	if text.WithHidden != "" {
		reading.Removed = []string{reader.HiddenText}
	}
	if m.hasPictures {
		reading.Notes = []string{"Its pictures, charts and diagrams are not shown."}
	}
	if m.hasImport {
		reading.Missing = []reader.Gap{{What: "a text that is embedded in another format", Why: "Only Word converts it. Save the attachment to see it."}}
	}
	return reading, nil
}

// linkField is how older documents hold a link.
var linkField = lazy.Regexp(`HYPERLINK\s+"((?:https?|mailto):[^"]+)"`)

func (m *markup) heading(text string) { m.WriteString("<br><div>[" + text + "]</div>") }

func (m *markup) children(parent *node) {
	for _, child := range parent.Children {
		m.node(child)
	}
}

func (m *markup) inside(tag string, n *node) {
	name, _, _ := strings.Cut(tag, " ")
	m.WriteString("<" + tag + ">")
	m.children(n)
	m.WriteString("</" + name + ">")
}

func (m *markup) node(n *node) {
	switch n.XMLName.Local {
	case "Fallback", "pPr", "rPr", "moveFrom":
	case "t", "delText":
		m.WriteString(html.EscapeString(n.Text))
	case "tab":
		m.WriteString(" ")
	case "noBreakHyphen":
		m.WriteString("-")
	case "br", "cr":
		m.WriteString("<br>")
	case "pic", "pict", "chart", "relIds":
		m.hasPictures = true
		m.children(n)
	case "altChunk":
		m.hasImport = true
	case "instrText":
		if match := linkField().FindStringSubmatch(n.Text); match != nil {
			m.WriteString("(" + html.EscapeString(match[1]) + ") ")
		}
	case "checkBox":
		if n.isOn("checked") || (n.find("checked") == nil && n.isOn("default")) {
			m.WriteString("[x] ")
		} else {
			m.WriteString("[ ] ")
		}
	case "footnoteReference", "endnoteReference":
		m.WriteString("[" + html.EscapeString(n.attribute("id")) + "]")
	case "p":
		m.WriteString("<div>" + html.EscapeString(m.numbering.next(n.find("pPr"))))
		m.children(n)
		m.WriteString("</div>")
	case "r":
		m.inside(m.runTag(n.find("rPr")), n)
	case "del":
		m.inside("del", n)
	case "hyperlink":
		m.inside(m.linkTag(n), n)
	case "tbl":
		m.inside("table", n)
	case "tr":
		m.inside("tr", n)
	case "tc":
		span, _ := strconv.Atoi(n.value("tcPr", "gridSpan"))
		m.inside(fmt.Sprintf("td colspan=%d", span), n)
	default:
		m.children(n)
	}
}

func (m *markup) linkTag(n *node) string {
	return `a href="` + html.EscapeString(m.targets[n.attribute("id")]) + `"`
}

func (m *markup) runTag(style *node) string {
	baseline, _ := strconv.Atoi(style.attribute("baseline"))
	switch {
	case style.isOn("vanish"):
		return "span hidden"
	case style.isOn("strike") || style.isOn("dstrike") || strings.HasSuffix(style.attribute("strike"), "lStrike"):
		return "s"
	case style.value("vertAlign") == "superscript" || baseline > 0:
		return "sup"
	case style.value("vertAlign") == "subscript" || baseline < 0:
		return "sub"
	case style.find("hlinkClick") != nil:
		return m.linkTag(style.find("hlinkClick"))
	}
	return "span"
}

func (a *archive) word(main string) *markup {
	m := &markup{targets: a.targets(main), numbering: a.numbering(main)}
	m.children(a.part(main))
	headings := map[string]string{"header": "Header", "footer": "Footer", "footnotes": "Footnote", "endnotes": "Endnote", "comments": "Comment"}
	done := map[string]bool{}
	for _, link := range a.links(main) {
		if headings[link.kind] == "" || done[link.target] {
			continue
		}
		done[link.target] = true
		m.targets = a.targets(link.target)
		part := a.part(link.target)
		pieces := part.Children
		if link.kind == "header" || link.kind == "footer" {
			pieces = []*node{part}
		}
		for _, piece := range pieces {
			if piece.holdsText() {
				m.heading(html.EscapeString(strings.TrimSpace(headings[link.kind] + " " + piece.attribute("id") + " " + piece.attribute("author"))))
				m.children(piece)
			}
		}
	}
	return m
}

func (n *node) holdsText() bool {
	for _, child := range n.Children {
		// A field is a page's number.
		if child.XMLName.Local != "fld" && child.holdsText() {
			return true
		}
	}
	return n.XMLName.Local == "t" && strings.TrimSpace(n.Text) != ""
}

func (a *archive) slides(main string) *markup {
	m := &markup{}
	slides := a.targets(main)
	for i, entry := range a.part(main).find("sldIdLst").all("sldId") {
		name := slides[entry.attribute("id")]
		slide := a.part(name)
		heading := fmt.Sprintf("Slide %d", i+1)
		if slide.attribute("show") == "0" {
			heading += ", skipped in the show"
		}
		m.heading(heading)
		m.targets = a.targets(name)
		m.children(slide)
		for _, link := range a.links(name) {
			if link.kind != "notesSlide" {
				continue
			}
			if notes := a.part(link.target); notes.holdsText() {
				m.heading("Speaker's notes")
				m.children(notes)
			}
		}
	}
	return m
}
