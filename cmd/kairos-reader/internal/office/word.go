package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kairos/cmd/kairos-reader/internal/webtext"
	"kairos/shared/text/safetext"
)

func (a *archive) word(main string) *page {
	m := a.newMarkup(main)
	m.styles = stylesOf(a.part(a.linked(main, "styles")))
	m.listMark = numberingOf(a.part(a.linked(main, "numbering")), m.styles).next
	m.remarks = remarks{comments: map[string]*node{}, numbers: map[string]string{}, counts: map[string]int{}, covered: map[string]*strings.Builder{}}
	comments := a.part(a.linked(main, "comments")).all("comment")
	for _, comment := range comments {
		m.remarks.comments[comment.attribute("id")] = comment
	}
	m.children(a.part(main))

	headings := map[string]string{"header": "Header", "footer": "Footer", "footnotes": "Footnote", "endnotes": "Endnote"}
	done := map[string]bool{}
	for _, link := range a.links(main) {
		if headings[link.kind] == "" || done[link.target] {
			continue
		}
		done[link.target] = true
		m.targets = a.targets(link.target)
		part := a.part(link.target)
		pieces := part.elements()
		if link.kind == "header" || link.kind == "footer" {
			pieces = []*node{part}
		}
		for _, piece := range pieces {
			if piece.words() != "" || piece.below("textpath") != nil {
				m.heading(strings.TrimSpace(headings[link.kind] + " " + m.remarks.numbers[piece.name+piece.attribute("id")]))
				m.children(piece)
			}
		}
	}
	for _, comment := range comments {
		if m.remarks.comments[comment.attribute("id")] != nil {
			m.inside("div", func() { m.comment(comment.attribute("id")) })
		}
	}
	return &m.page
}

// remarks follows a Word document's comments, footnotes and endnotes.
type remarks struct {
	// comments are those that have not been shown yet, by id.
	comments map[string]*node
	// numbers are those of the notes, by their kind and id. Word counts them in the order of the text.
	numbers map[string]string
	counts  map[string]int
	// covered collects the start of the text that a comment is about, and open lists those that go on.
	covered map[string]*strings.Builder
	open    []string
}

// coveredChars of the text that a comment is about are repeated with it.
const coveredChars = 60

func (r *remarks) noteText(text string) {
	r.open = slices.DeleteFunc(r.open, func(id string) bool { return r.covered[id].Len() > 4*coveredChars })
	for _, id := range r.open {
		r.covered[id].WriteString(text)
	}
}

func (m *markup) remark(n *node) {
	const mostOpen = 20
	r := &m.remarks
	id := n.attribute("id")
	switch {
	case r.numbers == nil: // only Word has them
	case n.name == "commentRangeStart" && len(r.open) < mostOpen:
		r.covered[id] = &strings.Builder{}
		r.open = append(r.open, id)
	case n.name == "commentRangeStart":
	case n.name == "commentRangeEnd" || n.name == "commentReference":
		r.open = slices.DeleteFunc(r.open, func(other string) bool { return other == id })
		m.comment(id)
	default:
		kind := strings.TrimSuffix(n.name, "Reference")
		r.counts[kind]++
		r.numbers[kind+id] = strconv.Itoa(r.counts[kind])
		if kind == "endnote" {
			r.numbers[kind+id] = webtext.Ordinal(r.counts[kind], "i")
		}
		m.text("[" + r.numbers[kind+id] + "]")
	}
}

// comment shows one where it stands, once.
func (m *markup) comment(id string) {
	comment := m.remarks.comments[id]
	if comment == nil {
		return
	}
	delete(m.remarks.comments, id)
	label := "Comment"
	if author := comment.attribute("author"); author != "" {
		label += " by " + author
	}
	if covered := cmp.Or(m.remarks.covered[id], &strings.Builder{}).String(); strings.TrimSpace(covered) != "" {
		label += " on “" + safetext.Line(covered, coveredChars) + "”"
	}
	m.text(" [" + label + ": " + comment.words() + "]")
}

// styles are a Word document's, by id. The id "" is that of the usual paragraph.
type styles map[string]*node

func stylesOf(root *node) styles {
	all := styles{}
	for _, style := range root.all("style") {
		all[style.attribute("styleId")] = style
		if style.isSet("default") && style.attribute("type") == "paragraph" {
			all[""] = style
		}
	}
	return all
}

// inherited finds a property in a style or those that it is based on, and gives that style's id too.
func (s styles) inherited(id string, path ...string) (found *node, from string) {
	const longestChain = 20
	for range longestChain {
		style := s[id]
		if found := style.find(path...); found != nil || style.find("basedOn") == nil {
			return found, id
		}
		id = style.value("basedOn")
	}
	return nil, ""
}

// property is a run's: its own, or else that of its style, or else of its paragraph's.
func (s styles) property(own *node, paragraphStyle, name string) *node {
	found := own.find(name)
	if id := own.value("rStyle"); found == nil && id != "" {
		found, _ = s.inherited(id, "rPr", name)
	}
	if found == nil {
		found, _ = s.inherited(paragraphStyle, "rPr", name)
	}
	return found
}

func (s styles) isOn(own *node, paragraphStyle, name string) bool {
	found := s.property(own, paragraphStyle, name)
	return found != nil && !slices.Contains([]string{"0", "false", "off"}, found.attribute("val"))
}
