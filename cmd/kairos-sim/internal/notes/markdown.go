package notes

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdownParser is Notes' own. It keeps every line a line, and has CommonMark read each.
type markdownParser struct{ dropLinks bool }

var (
	commonMark = goldmark.New(goldmark.WithExtensions(extension.Strikethrough, extension.Table)).Parser()
	listMarker = regexp.MustCompile(`^( *)(- \[[ xX]\]|[-*+]|\d+[.)])(?: +|$)`)
	hashes     = regexp.MustCompile(`^#{1,6} +`)
	ruler      = regexp.MustCompile(`^\|( *:?-+:? *\|)+$`)
	bareOrigin = regexp.MustCompile(`^https?://[^/]+$`)
	itemStyles = map[string]style{"- [ ]": open, "- [x]": ticked, "- [X]": ticked, "-": dash, "+": dash, "*": bullet}
)

func (p markdownParser) lines(source string) (lines []line) {
	rows := strings.Split(strings.TrimSuffix(strings.ReplaceAll(source, "\uFFFC", ""), "\n"), "\n")
	fence, unit := "", 0
	for i := 0; i < len(rows); i++ {
		row := strings.TrimRight(rows[i], " \t\r")
		marker := listMarker.FindStringSubmatch(row)
		switch {
		case fence != "" && row == fence:
			fence = ""
		case fence != "":
			lines = append(lines, line{style: mono, runs: extend(nil, rows[i], look{})})
		case strings.HasPrefix(row, "```") && !strings.Contains(strings.TrimLeft(row, "`"), "`"):
			fence = row[:len(row)-len(strings.TrimLeft(row, "`"))]
		case marker != nil:
			item := line{style: itemStyles[marker[2]], runs: p.inline(row[len(marker[0]):])}
			if item.style == "" {
				item.style = numbered
			}
			if indent := len(marker[1]); indent > 0 {
				if unit == 0 {
					unit = indent
				}
				item.depth = indent / unit
			}
			lines = append(lines, item)
		case hashes.MatchString(row):
			level := min(strings.IndexByte(row, ' '), 3)
			lines = append(lines, line{style: []style{title, heading, subheading}[level-1], runs: p.inline(hashes.ReplaceAllString(row, ""))})
		case strings.HasPrefix(row, ">"):
			lines = append(lines, line{style: quote, runs: p.inline(strings.TrimLeft(row, "> "))})
		case row == "---":
			lines = append(lines, line{style: body})
		case strings.HasPrefix(row, "|") && i+1 < len(rows) && ruler.MatchString(rows[i+1]):
			end := i + 2
			for end < len(rows) && strings.HasPrefix(rows[end], "|") && (end+1 == len(rows) || !ruler.MatchString(rows[end+1])) {
				end++
			}
			lines = append(lines, p.table(strings.Join(rows[i:end], "\n")))
			i = end - 1
		default:
			lines = append(lines, line{style: body, runs: p.inline(row)})
		}
	}
	return lines
}

func (p markdownParser) table(markdown string) line {
	source, table := []byte(markdown), line{style: grid}
	for row := commonMark.Parse(text.NewReader(source)).FirstChild().FirstChild(); row != nil; row = row.NextSibling() {
		var cells [][]run
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, p.walk(nil, cell, source, look{}))
		}
		table.table = append(table.table, cells)
	}
	return table
}

func (p markdownParser) inline(markdown string) []run {
	if !strings.ContainsAny(markdown, "\\*_`[<~&") {
		return extend(nil, markdown, look{})
	}
	// The mark in front keeps the line from being read as a block of its own.
	source := []byte("¡ " + markdown)
	runs := p.walk(nil, commonMark.Parse(text.NewReader(source)), source, look{})
	runs[0].text = strings.TrimPrefix(runs[0].text, "¡ ")
	return runs
}

var escapeOrEntity = regexp.MustCompile(`\\.|&\w+;`)

func (p markdownParser) walk(runs []run, node ast.Node, source []byte, as look) []run {
	switch n := node.(type) {
	case *ast.Text:
		if n.Parent().Kind() == ast.KindCodeSpan { // it becomes a highlight, which scripts cannot see
			return extend(runs, string(n.Value(source)), as)
		}
		return extend(runs, string(escapeOrEntity.ReplaceAllFunc(n.Value(source), func(match []byte) []byte {
			return util.UnescapePunctuations(util.ResolveEntityNames(match))
		})), as)
	case *ast.RawHTML:
		return extend(runs, string(n.Segments.Value(source)), as)
	case *ast.AutoLink:
		return extend(runs, string(n.Label(source)), p.linked(as, n.URL(source)))
	case *ast.Link:
		as = p.linked(as, util.UnescapePunctuations(n.Destination))
	case *ast.Emphasis:
		as.italic = as.italic || n.Level == 1
		as.bold = as.bold || n.Level == 2
	case *gfm.Strikethrough:
		as.strike = true
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		runs = p.walk(runs, child, source, as)
	}
	return runs
}

func (p markdownParser) linked(as look, address []byte) look {
	if !p.dropLinks {
		as.link = bareOrigin.ReplaceAllString(string(address), "$0/")
	}
	return as
}
