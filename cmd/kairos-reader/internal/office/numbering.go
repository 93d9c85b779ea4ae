package office

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"kairos/cmd/kairos-reader/internal/symbol"
	"kairos/cmd/kairos-reader/internal/webtext"
)

const levels = 9

// numbering works out the numbers of a Word document's paragraphs, which the file does not
// store. A contract refers to its clauses by them.
type numbering struct {
	// lists is by numId.
	lists  map[string]*list
	styles styles
}

type list struct {
	formats [levels]*node
	// counters are shared by the lists of one definition.
	counters *[levels]counter
	// restarts holds the number with which a level begins anew, until this list first uses it.
	restarts map[int]int
}

type counter struct {
	value    int
	hasBegun bool
}

func levelOf(text string) int { return min(max(number(text, 0), 0), levels-1) }

func numberingOf(root *node, styles styles) *numbering {
	n := &numbering{lists: map[string]*list{}, styles: styles}
	definitions := map[string]list{}
	ofStyle := map[string]list{}
	for _, definition := range root.all("abstractNum") {
		l := list{counters: new([levels]counter)}
		for _, format := range definition.all("lvl") {
			l.formats[levelOf(format.attribute("ilvl"))] = format
		}
		definitions[definition.attribute("abstractNumId")] = l
		ofStyle[definition.value("styleLink")] = l
	}
	// A definition can stand for that of a list style.
	for _, definition := range root.all("abstractNum") {
		if l, found := ofStyle[definition.value("numStyleLink")]; found && definition.find("numStyleLink") != nil {
			definitions[definition.attribute("abstractNumId")] = l
		}
	}
	for _, use := range root.all("num") {
		l, found := definitions[use.value("abstractNumId")]
		if !found {
			continue
		}
		l.restarts = map[int]int{}
		for _, override := range use.all("lvlOverride") {
			level := levelOf(override.attribute("ilvl"))
			l.formats[level] = cmp.Or(override.find("lvl"), l.formats[level])
			if start, err := strconv.Atoi(override.value("startOverride")); err == nil {
				l.restarts[level] = start
			}
		}
		n.lists[use.attribute("numId")] = &l
	}
	return n
}

// listOf gives a paragraph's list, or nil, and its level in it.
func (n *numbering) listOf(properties *node) (*list, int) {
	own := properties.find("numPr")
	style := properties.value("pStyle")
	styledList, listStyle := n.styles.inherited(style, "pPr", "numPr", "numId")
	styledLevel, _ := n.styles.inherited(style, "pPr", "numPr", "ilvl")
	l := n.lists[cmp.Or(own.value("numId"), styledList.attribute("val"))]
	if level := cmp.Or(own.value("ilvl"), styledLevel.attribute("val")); l == nil || level != "" {
		return l, levelOf(level)
	}
	// A level can name the style that it belongs to.
	return l, max(0, slices.IndexFunc(l.formats[:], func(format *node) bool { return listStyle != "" && format.value("pStyle") == listStyle }))
}

// next counts a paragraph, and gives the mark before it, if any.
func (n *numbering) next(paragraph *node) string {
	const longestMark = 100
	l, level := n.listOf(paragraph.find("pPr"))
	if l == nil {
		return ""
	}
	l.count(level)
	format := l.formats[level]
	mark := format.value("lvlText")
	if format.value("numFmt") == "bullet" {
		return bullet(format.find("rPr", "rFonts").attribute("ascii"), mark)
	}
	mark = strings.ToValidUTF8(mark[:min(len(mark), longestMark)], "")
	for i := range level + 1 {
		kind := l.formats[i].value("numFmt")
		if format.isOn("isLgl") {
			kind = "decimal"
		}
		mark = strings.ReplaceAll(mark, "%"+strconv.Itoa(i+1), numberAs(l.counters[i].value, kind))
	}
	return mark + " "
}

func (l *list) count(level int) {
	for i := range level + 1 {
		c := &l.counters[i]
		start, restarts := l.restarts[i]
		switch {
		case restarts:
			delete(l.restarts, i)
			c.value = start
		case !c.hasBegun:
			c.value = number(l.formats[i].value("start"), 1)
		case i == level:
			c.value++
		}
		c.hasBegun = true
	}
	for i := level + 1; i < levels; i++ {
		// lvlRestart names, from 1, the deepest level after which this one begins anew.
		if level < number(l.formats[i].value("lvlRestart"), i) {
			l.counters[i].hasBegun = false
		}
	}
}

// bullet keeps a mark that says something, such as a tick.
func bullet(font, mark string) string {
	if char, _ := utf8.DecodeRuneInString(mark); symbol.IsFont(font) {
		mark = symbol.Of(font, char)
	}
	if mark != "" && strings.Contains("☐☑☒✓✔✗✘", mark) {
		return mark + " "
	}
	return "- "
}

func numberAs(value int, kind string) string {
	const letters, mostRepeats = 26, 10
	switch kind {
	case "none":
		return ""
	case "decimalZero":
		return fmt.Sprintf("%02d", value)
	case "lowerLetter", "upperLetter":
		if value > letters && value <= letters*mostRepeats {
			return strings.Repeat(numberAs((value-1)%letters+1, kind), (value-1)/letters+1)
		}
	}
	return webtext.Ordinal(value, map[string]string{"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}[kind])
}
