package office

import (
	"cmp"
	"strconv"
	"strings"

	"kairos/cmd/kairos-reader/internal/webtext"
)

const levels = 9

// numbering works out the numbers of a Word document's paragraphs, which the file does not
// store. A contract refers to its clauses by them.
type numbering struct {
	// lists is by numId, and styles holds the numPr of each paragraph style.
	lists  map[string]*list
	styles map[string]*node
}

type list struct {
	formats [levels]*node
	// counts is shared by the lists of one definition, unless one starts anew.
	counts *[levels]int
	starts [levels]int
}

func levelOf(text string) int {
	level, _ := strconv.Atoi(text)
	return min(max(level, 0), levels-1)
}

func (a *archive) numbering(main string) *numbering {
	n := &numbering{lists: map[string]*list{}, styles: map[string]*node{}}
	parts := map[string]string{}
	for _, link := range a.links(main) {
		parts[link.kind] = link.target
	}
	if parts["numbering"] == "" {
		return n
	}
	n.readLists(a.part(parts["numbering"]))
	if parts["styles"] != "" {
		for _, style := range a.part(parts["styles"]).all("style") {
			n.styles[style.attribute("styleId")] = style.find("pPr", "numPr")
		}
	}
	return n
}

func (n *numbering) readLists(root *node) {
	definitions := map[string]list{}
	for _, definition := range root.all("abstractNum") {
		l := list{counts: new([levels]int)}
		for _, format := range definition.all("lvl") {
			level := levelOf(format.attribute("ilvl"))
			l.formats[level] = format
			l.starts[level], _ = strconv.Atoi(cmp.Or(format.value("start"), "1"))
		}
		definitions[definition.attribute("abstractNumId")] = l
	}
	for _, use := range root.all("num") {
		l, found := definitions[use.value("abstractNumId")]
		if !found {
			continue
		}
		for _, override := range use.all("lvlOverride") {
			if start, err := strconv.Atoi(override.value("startOverride")); err == nil {
				l.starts[levelOf(override.attribute("ilvl"))] = start
				l.counts = new([levels]int)
			}
		}
		n.lists[use.attribute("numId")] = &l
	}
}

// next counts a paragraph with these properties, and gives the mark before it, if any.
func (n *numbering) next(properties *node) string {
	if n == nil {
		return ""
	}
	own := properties.find("numPr")
	styled := n.styles[properties.value("pStyle")]
	l := n.lists[cmp.Or(own.value("numId"), styled.value("numId"))]
	if l == nil {
		return ""
	}
	level := levelOf(cmp.Or(own.value("ilvl"), styled.value("ilvl")))
	if l.formats[level].value("numFmt") == "bullet" {
		return "- "
	}
	l.counts[level]++
	clear(l.counts[level+1:])
	const longestMark = 100
	mark := l.formats[level].value("lvlText")
	mark = mark[:min(len(mark), longestMark)]
	kinds := map[string]string{"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
	for i := range level + 1 {
		number := webtext.Ordinal(l.starts[i]+max(l.counts[i], 1)-1, kinds[l.formats[i].value("numFmt")])
		mark = strings.ReplaceAll(mark, "%"+strconv.Itoa(i+1), number)
	}
	return mark + " "
}
