package office

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kairos/cmd/kairos-reader/internal/symbol"
	"kairos/shared/reader"
	"kairos/shared/text/lazy"
)

// markup writes the XML of Word, and of the drawings in PowerPoint and Excel, to a page. They all
// use the same names for paragraphs, runs and tables.
type markup struct {
	page
	archive *archive
	// targets are those of the part that is being written.
	targets map[string]string
	// listMark counts a paragraph, and gives its number or bullet.
	listMark func(paragraph *node) string
	styles   styles
	remarks  remarks
	// paragraphStyle and font are those of what is being written.
	paragraphStyle, font string
	// cellParagraphs counts those with text in the table's cell, and is -1 outside one.
	cellParagraphs int
	// diagrams are the parts that have been shown.
	diagrams map[string]bool
}

func (a *archive) newMarkup(part string) *markup {
	return &markup{archive: a, targets: a.targets(part), listMark: func(*node) string { return "" }, cellParagraphs: -1, diagrams: map[string]bool{}}
}

// linkField is how older documents hold a link.
var linkField = lazy.Regexp(`HYPERLINK\s+"((?:https?|mailto):[^"]+)"`)

// showsNothing lists, besides the properties, the elements that hold nothing that a person sees.
var showsNothing = strings.Fields(`moveFrom extLst lstStyle style xfrm tblGrid tblPrEx delInstrText positionH positionV sizeRelH sizeRelV
	timing transition bg clrMapOvr custDataLst from to background ClientData shapetype`)

func (m *markup) children(parent *node) {
	for _, child := range parent.elements() {
		m.node(child)
	}
}

func (m *markup) wrap(tag string, n *node) { m.inside(tag, func() { m.children(n) }) }

func (m *markup) node(n *node) {
	switch n.name {
	case "t", "delText":
		m.characters(n.ownText())
	case "sym":
		code, _ := strconv.ParseInt(n.attribute("char"), 16, 32)
		m.symbol(n.attribute("font"), rune(code))
	case "tab", "ptab":
		m.text(" ")
	case "noBreakHyphen":
		m.text("-")
	case "br", "cr":
		m.WriteString("<br>")
	case "p":
		m.paragraph(n)
	case "r", "fld":
		m.run(n)
	case "del":
		m.wrap("del", n)
	case "hyperlink":
		m.wrap(linkTag(m.targets[n.attribute("id")]), n)
	case "instrText", "fldSimple", "fldChar":
		m.field(n)
	case "oMath":
		m.text(m.equation(n))
	case "ruby":
		m.children(n.find("rubyBase"))
		m.text("(" + n.find("rt").words() + ")")
	case "footnoteReference", "endnoteReference", "commentRangeStart", "commentRangeEnd", "commentReference":
		m.remark(n)
	case "tbl", "tr", "tc":
		m.table(n)
	case "AlternateContent":
		m.alternative(n)
	case "pic", "blip", "imagedata", "chart":
		m.hasPictures = true
	case "relIds":
		m.diagram(m.targets[n.attribute("dm")])
	case "textpath":
		m.text(n.attribute("string"))
	case "altChunk":
		m.missing = []reader.Gap{{What: "a text that is embedded in another format", Why: "Only Word converts it. Save the attachment to see it."}}
	case "sp", "graphicFrame", "grpSp":
		m.wrap(shapeTag(n), n)
	case "checkBox":
		m.checkBox(n)
	default:
		m.other(n)
	}
}

// other shows what an element has inside, and counts one that holds something else.
func (m *markup) other(n *node) {
	if strings.HasSuffix(n.name, "Pr") || slices.Contains(showsNothing, n.name) {
		return
	}
	leadsToPart := m.targets[cmp.Or(n.attribute("embed"), n.attribute("id"))] != "" && slices.ContainsFunc(n.attributes, isRelationship)
	if strings.TrimSpace(n.ownText()) != "" || (leadsToPart && n.name != "fill") {
		m.passOver(n.name)
	}
	m.children(n)
}

func isRelationship(a xml.Attr) bool {
	return strings.HasSuffix(a.Name.Space, "relationships") || a.Name.Space == "r"
}

// alternative takes the newer of two forms of the same thing, unless only the older has text.
func (m *markup) alternative(n *node) {
	if older := n.find("Fallback"); n.find("Choice").words() == "" && older.words() != "" {
		m.children(older)
		return
	}
	m.children(n.find("Choice"))
}

func shapeTag(shape *node) string {
	if shapeProperties(shape).find("cNvPr").isSet("hidden") {
		return "div hidden"
	}
	return "div"
}

// shapeProperties is the element such as nvSpPr that every kind of shape begins with.
func shapeProperties(shape *node) *node {
	for _, child := range shape.elements() {
		if strings.HasPrefix(child.name, "nv") {
			return child
		}
	}
	return nil
}

// isPrivate reports a code that only a symbol font gives a meaning.
func isPrivate(char rune) bool { return char >= 0xF000 && char <= 0xF0FF }

func (m *markup) characters(text string) {
	m.remarks.noteText(text)
	isOfSymbols := symbol.IsFont(m.font)
	for _, char := range text {
		if isOfSymbols || isPrivate(char) {
			m.symbol(m.font, char)
		} else {
			m.text(string(char))
		}
	}
}

func (m *markup) paragraph(n *node) {
	outerStyle := m.paragraphStyle
	m.paragraphStyle = n.value("pPr", "pStyle")
	defer func() { m.paragraphStyle = outerStyle }()
	if m.cellParagraphs >= 0 && n.words() != "" {
		if m.cellParagraphs++; m.cellParagraphs > 1 {
			m.text(";")
		}
	}
	m.inside("div", func() {
		// A paragraph whose end is deleted or hidden has no number of its own.
		if end := n.find("pPr", "rPr"); end.find("del") == nil && !m.styles.isOn(end, m.paragraphStyle, "vanish") {
			m.text(m.listMark(n))
		}
		m.children(n)
	})
}

func (m *markup) run(n *node) {
	own := n.find("rPr")
	isOn := func(name string) bool { return m.styles.isOn(own, m.paragraphStyle, name) }
	position := m.styles.property(own, m.paragraphStyle, "vertAlign").attribute("val")
	baseline := number(own.attribute("baseline"), 0)
	tag := "span"
	switch {
	case isOn("vanish"):
		tag = "span hidden"
	case isOn("strike") || isOn("dstrike") || slices.Contains([]string{"sngStrike", "dblStrike"}, own.attribute("strike")):
		tag = "s"
	case n.find("footnoteReference") != nil || n.find("endnoteReference") != nil:
	case position == "superscript" || baseline > 0:
		tag = "sup"
	case position == "subscript" || baseline < 0:
		tag = "sub"
	case own.find("hlinkClick") != nil:
		tag = linkTag(m.targets[own.find("hlinkClick").attribute("id")])
	}
	m.font = cmp.Or(m.styles.property(own, m.paragraphStyle, "rFonts").attribute("ascii"), own.find("latin").attribute("typeface"))
	if strings.ContainsFunc(n.find("t").ownText(), isPrivate) && !symbol.IsFont(m.font) {
		m.font = own.find("sym").attribute("typeface")
	}
	m.wrap(tag, n)
}

// field shows what the result of a field does not: a link's address, and the state of a form's control.
func (m *markup) field(n *node) {
	if match := linkField().FindStringSubmatch(n.ownText() + n.attribute("instr")); match != nil {
		m.text("(" + match[1] + ") ")
	}
	if box := n.find("ffData", "checkBox"); box != nil {
		m.checkBox(box)
	}
	if list := n.find("ffData", "ddList"); list != nil {
		entries := list.all("listEntry")
		if chosen := number(cmp.Or(list.value("result"), list.value("default")), 0); chosen >= 0 && chosen < len(entries) {
			m.text(entries[chosen].attribute("val"))
		}
	}
	if n.name == "fldSimple" {
		m.children(n)
	}
}

func (m *markup) checkBox(n *node) {
	if n.isOn("checked") || (n.find("checked") == nil && n.isOn("default")) {
		m.text("[x] ")
	} else {
		m.text("[ ] ")
	}
}

func (m *markup) table(n *node) {
	const mostColumns = 64
	switch n.name {
	case "tbl":
		m.wrap(gridTag, n)
	case "tr":
		m.inside("tr", func() {
			m.WriteString(strings.Repeat("<td></td>", min(max(number(n.value("trPr", "gridBefore"), 0), 0), mostColumns)))
			m.children(n)
		})
	default:
		outer := m.cellParagraphs
		m.cellParagraphs = 0
		m.wrap(fmt.Sprintf("td colspan=%d", number(n.value("tcPr", "gridSpan"), 1)), n)
		m.cellParagraphs = outer
	}
}

// diagram shows the text of SmartArt, which lies in a part of its own.
func (m *markup) diagram(part string) {
	if m.hasPictures = true; m.diagrams[part] {
		return
	}
	m.diagrams[part] = true
	for _, point := range m.archive.part(part).find("ptLst").all("pt") {
		if text := point.find("t").words(); text != "" {
			m.inside("div", func() { m.text("- " + text) })
		}
	}
}
