package webtext

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// widestSpan and mostColumns bound the empty cells that a few bytes can ask for.
	widestSpan  = 20
	mostColumns = 64
	// longestCell is more than a cell of data holds. A longer one is a column of a page.
	longestCell = 600
)

// GridAttribute marks a table of which every row holds data, as those of a document do.
const GridAttribute = "data-grid"

func number(node *html.Node, name string, usual int) int {
	if n, err := strconv.Atoi(attribute(node, name)); err == nil {
		return n
	}
	return usual
}

func (p *page) list(list *html.Node, style look) {
	next := 1
	step := 1
	if hasAttribute(list, "reversed") {
		next = len(childrenOf(list, atom.Li))
		step = -1
	}
	next = number(list, "start", next)
	margin := strings.Repeat("  ", min(p.lists, deepestMargin))
	p.lists++
	for item := range list.ChildNodes() {
		if item.DataAtom != atom.Li || (style.within(item, p.sheet).gone && !p.showsHidden) {
			p.node(item, style)
			continue
		}
		p.endLine()
		p.bullet = margin + "- "
		if list.DataAtom == atom.Ol {
			next = number(item, "value", next)
			p.bullet = margin + Ordinal(next, numbering(list)) + ". "
			p.marked = true
			next += step
		}
		p.node(item, style)
		p.bullet = ""
	}
	p.lists--
}

func numbering(list *html.Node) string {
	kinds := map[string]string{"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A", "lower-roman": "i", "upper-roman": "I"}
	for property, value := range declarations(attribute(list, "style")) {
		if strings.HasPrefix(property, "list-style") && kinds[value] != "" {
			return kinds[value]
		}
	}
	return attribute(list, "type")
}

// Ordinal writes a number of a list whose kind is a, A, i or I, and in digits for any other.
func Ordinal(n int, kind string) string {
	isLetter := (kind == "a" || kind == "A") && n >= 1 && n <= 26
	isRoman := (kind == "i" || kind == "I") && n >= 1 && n < 40
	if isLetter {
		return string(rune(kind[0]) + rune(n-1))
	}
	if !isRoman {
		return strconv.Itoa(n)
	}
	roman := strings.Repeat("x", n/10) + []string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}[n%10]
	if kind == "I" {
		return strings.ToUpper(roman)
	}
	return roman
}

func childrenOf(parent *html.Node, wanted ...atom.Atom) (found []*html.Node) {
	for child := range parent.ChildNodes() {
		if slices.Contains(wanted, child.DataAtom) {
			found = append(found, child)
		}
	}
	return found
}

func (p *page) table(table *html.Node, style look) {
	// columns is the number of cells in the last row of data.
	columns := 0
	for section := range table.ChildNodes() {
		inner := style.within(section, p.sheet)
		rows := childrenOf(section, atom.Tr)
		if rows == nil || inner.gone {
			p.node(section, style)
			continue
		}
		// covered counts, by column, the rows that a cell from above still spans.
		var covered [mostColumns]int
		for _, row := range rows {
			rowStyle := inner.within(row, p.sheet)
			isOfGrid := hasAttribute(table, GridAttribute) && len(childrenOf(row, atom.Td)) > 1 && holdsWords(row)
			if p.inCell || rowStyle.gone || (!isOfGrid && !holdsData(row, covered[:], columns)) {
				p.node(row, inner)
			} else {
				p.row(row, rowStyle, covered[:])
				columns = len(childrenOf(row, atom.Td, atom.Th))
			}
			for column := range covered {
				covered[column] = max(0, covered[column]-1)
			}
		}
	}
	p.blankLine()
}

// holdsData tells a row of cells from one that only lays out a page. Below a row of data
// with as many columns, a cell may be long or hold a table.
func holdsData(row *html.Node, covered []int, columns int) bool {
	cells := childrenOf(row, atom.Td, atom.Th)
	if len(cells) < 2 && covered[0] == 0 {
		return false
	}
	worded := false
	for _, cell := range cells {
		size := 0
		for node := range cell.Descendants() {
			if node.Type == html.TextNode {
				size += len(strings.TrimSpace(node.Data))
			}
			isLarge := node.DataAtom == atom.Table || size > longestCell
			if node.DataAtom == atom.Blockquote || (isLarge && len(cells) != columns) {
				return false
			}
		}
		worded = worded || size > 0
	}
	return worded
}

// row writes every cell between bars, empty ones too, so that each stays in its column.
func (p *page) row(row *html.Node, style look, covered []int) {
	p.endLine()
	p.marked = true
	p.write("|")
	column := 0
	endCell := func() {
		p.write(" |")
		column++
	}
	for _, cell := range childrenOf(row, atom.Td, atom.Th) {
		if style.within(cell, p.sheet).gone && !p.showsHidden {
			p.hidSome = p.hidSome || holdsWords(cell)
			continue
		}
		for column < mostColumns && covered[column] > 0 {
			endCell()
		}
		p.inCell = true
		p.space = true
		if style.struck {
			p.wrap("~~", "~~", func() { p.node(cell, style) })
		} else {
			p.node(cell, style)
		}
		p.inCell = false
		for range min(max(number(cell, "colspan", 1), 1), widestSpan) {
			if column < mostColumns {
				covered[column] = number(cell, "rowspan", 1)
			}
			endCell()
		}
	}
	p.endLine()
}
