package office

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kairos/cmd/kairos-reader/internal/webtext"
	"kairos/shared/reader"
)

// openText writes OpenDocument's text, slides and drawings to a page.
type openText struct {
	page
	// styles and listStyles are by name, and controls those of a form by id.
	styles, listStyles, controls map[string]*node
	outline                      *node
	headings                     [levels]int
	// counts are those of each list style, and listStyle and listLevel where the writing is.
	counts    map[string]*[levels]int
	listStyle string
	listLevel int
	// mark goes before the next paragraph.
	mark   string
	slides int
	// formulas are in their linear form, by the folder that holds each.
	formulas map[string]string
}

func (a *archive) openDocument() (reader.Reading, error) {
	if a.part("META-INF/manifest.xml").below("encryption-data") != nil {
		return reader.Reading{}, reader.Locked()
	}
	content := a.part("content.xml")
	var shared *node
	if a.file("styles.xml") != nil {
		shared = a.part("styles.xml")
	}
	o := &openText{styles: map[string]*node{}, listStyles: map[string]*node{}, controls: map[string]*node{}, counts: map[string]*[levels]int{}}
	o.outline = shared.find("styles", "outline-style")
	for _, group := range []*node{shared.find("styles"), content.find("automatic-styles")} {
		for _, style := range group.all("style") {
			o.styles[style.attribute("name")] = style
		}
		for _, style := range group.all("list-style") {
			o.listStyles[style.attribute("name")] = style
		}
	}
	if book := content.find("body", "spreadsheet"); book != nil {
		return o.spreadsheet(book, a.gaps())
	}
	for _, form := range content.below("form") {
		for _, control := range form.elements() {
			o.controls[control.attribute("id")] = control
		}
	}
	if content.find("body") == nil && a.broken == nil {
		return reader.Reading{}, reader.OtherKind("an OpenDocument formula or database")
	}
	o.formulas = a.formulas(content)
	o.children(content.find("body"))
	for _, kind := range []string{"Header", "Footer"} {
		for _, margin := range shared.find("master-styles").below(strings.ToLower(kind)) {
			if content.find("body", "text") != nil && margin.attribute("display") != "false" && hasText(margin) {
				o.heading(kind)
				o.children(margin)
			}
		}
	}
	return a.reading(&o.page)
}

func hasText(n *node) bool {
	return strings.TrimSpace(n.text) != "" || slices.ContainsFunc(n.children, hasText)
}

func (o *openText) children(parent *node) {
	if parent != nil {
		for _, child := range parent.children {
			o.node(child)
		}
	}
}

func (o *openText) wrap(tag string, n *node) { o.inside(tag, func() { o.children(n) }) }

// openShowsNothing lists the elements whose text no person sees on the page.
var openShowsNothing = strings.Fields(`forms sequence-decls variable-decls user-field-decls title desc note-citation number creator date
	creator-initials script index-title-template table-of-content-source binary-data footer-decl header-decl date-time-decl`)

func (o *openText) node(n *node) {
	switch n.name {
	case "":
		o.text(n.text)
	case "s", "tab":
		o.text(" ")
	case "line-break":
		o.WriteString("<br>")
	case "p", "h":
		o.paragraph(n)
	case "span":
		o.wrap(o.styleTag(n.attribute("style-name")), n)
	case "a":
		o.wrap(linkTag(n.attribute("href")), n)
	case "list":
		o.list(n)
	case "note":
		o.text(" [Note " + n.find("note-citation").ownText() + ": " + o.lineOf(n.find("note-body")) + "]")
	case "annotation":
		o.text(" [" + strings.TrimSuffix("Comment by "+n.find("creator").ownText(), " by ") + ": " + o.lineOf(n) + "]")
	case "section":
		o.wrap(map[bool]string{true: "div hidden", false: "div"}[n.attribute("display") == "none"], n)
	case "table", "table-row", "table-cell", "covered-table-cell":
		o.table(n)
	case "page", "notes":
		o.slide(n)
	case "image":
		o.hasPictures = true
	case "control":
		o.control(o.controls[n.attribute("control")])
	case "object", "object-ole", "plugin", "applet":
		if formula := o.formulas[n.attribute("href")]; formula != "" {
			o.text(formula)
			delete(o.formulas, n.attribute("href")) // it is shown once, however often it is named
		} else {
			o.passOver("embedded object or formula")
		}
	case "tracked-changes":
		for range n.below("deletion") {
			o.passOver("deleted passage")
		}
	default:
		if !slices.Contains(openShowsNothing, n.name) {
			o.children(n)
		}
	}
}

// lineOf is an element's text on one line.
func (o *openText) lineOf(n *node) string { return strings.Join(strings.Fields(o.linesOf(n)), " ") }

func (o *openText) linesOf(n *node) string {
	inner := &openText{styles: o.styles, listStyles: o.listStyles, counts: map[string]*[levels]int{}}
	inner.children(n)
	o.hasPictures = o.hasPictures || inner.hasPictures
	for name := range inner.unknown {
		o.passOver(name)
	}
	text, _ := webtext.Convert(inner.String())
	return text.Visible
}

// textProperty follows a style's parents.
func (o *openText) textProperty(style, name string) string {
	const longestChain = 20
	for range longestChain {
		if value := o.styles[style].find("text-properties").attribute(name); value != "" || o.styles[style] == nil {
			return value
		}
		style = o.styles[style].attribute("parent-style-name")
	}
	return ""
}

func (o *openText) styleTag(style string) string {
	position, _, _ := strings.Cut(o.textProperty(style, "text-position"), " ")
	switch raised := number(strings.TrimSuffix(position, "%"), 0); {
	case o.textProperty(style, "display") == "none":
		return "span hidden"
	case cmp.Or(o.textProperty(style, "text-line-through-style"), "none") != "none":
		return "s"
	case position == "super" || raised > 0:
		return "sup"
	case position == "sub" || raised < 0:
		return "sub"
	}
	return "span"
}

func (o *openText) paragraph(n *node) {
	if n.name == "h" && o.mark == "" && !n.isSet("is-list-header") {
		level := levelOf(fmt.Sprint(number(n.attribute("outline-level"), 1) - 1))
		if o.mark = countedMark(o.outline, &o.headings, level, ""); o.mark == "- " {
			o.mark = ""
		}
	}
	o.inside("div", func() {
		o.text(o.mark)
		o.mark = ""
		o.wrap(o.styleTag(n.attribute("style-name")), n)
	})
}

func (o *openText) list(n *node) {
	outerStyle := o.listStyle
	o.listStyle = cmp.Or(n.attribute("style-name"), outerStyle)
	goesOn := n.isSet("continue-numbering") || n.attribute("continue-list") != "" || o.listLevel > 0
	if o.counts[o.listStyle] == nil || !goesOn {
		o.counts[o.listStyle] = new([levels]int)
	}
	level := min(o.listLevel, levels-1)
	o.listLevel++
	for _, item := range n.elements() {
		// An item that only holds a deeper list has no number.
		if first := item.elements(); item.name == "list-item" && len(first) > 0 && first[0].name != "list" {
			o.mark = countedMark(o.listStyles[o.listStyle], o.counts[o.listStyle], level, item.attribute("start-value"))
		}
		o.children(item)
	}
	o.listLevel--
	o.listStyle = outerStyle
}

// countedMark counts an item of a list, and gives its number or a bullet.
func countedMark(style *node, counts *[levels]int, level int, restart string) string {
	var formats [levels]*node
	for _, format := range style.elements() {
		if own := number(format.attribute("level"), 0) - 1; own >= 0 && own < levels {
			formats[own] = format
		}
	}
	if counts[level] == 0 {
		counts[level] = number(formats[level].attribute("start-value"), 1) - 1
	}
	counts[level] = number(restart, counts[level]+1)
	clear(counts[level+1:])
	if formats[level].attribute("num-format") == "" {
		return bullet("", formats[level].attribute("bullet-char"))
	}
	var numbers []string
	for i := min(max(0, level+1-number(formats[level].attribute("display-levels"), 1)), level); i <= level; i++ {
		numbers = append(numbers, webtext.Ordinal(max(counts[i], 1), formats[i].attribute("num-format")))
	}
	return formats[level].attribute("num-prefix") + strings.Join(numbers, ".") + formats[level].attribute("num-suffix") + " "
}

func (o *openText) table(n *node) {
	const mostRepeats = 8
	switch n.name {
	case "table":
		o.wrap(gridTag, n)
	case "table-row":
		o.wrap("tr", n)
	default:
		o.wrap("td", n)
		// A repeated cell of a text is empty.
		o.WriteString(strings.Repeat("<td></td>", min(max(number(n.attribute("number-columns-repeated"), 1), 1), mostRepeats)-1))
	}
}

func (o *openText) slide(n *node) {
	if n.name == "page" {
		o.slides++
		o.heading(fmt.Sprint("Slide ", o.slides))
	} else if hasText(n) {
		o.heading("Speaker's notes")
	}
	o.children(n)
}

func (o *openText) control(control *node) {
	switch {
	case control == nil:
		o.passOver("control")
	case control.name != "checkbox" && control.name != "radio":
		o.text(cmp.Or(control.attribute("current-value"), control.attribute("value"), control.attribute("label")))
	case control.attribute("current-state") == "checked" || control.isSet("current-selected"):
		o.text("[x] " + control.attribute("label"))
	default:
		o.text("[ ] " + control.attribute("label"))
	}
}
