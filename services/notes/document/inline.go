package document

import (
	"html"
	"strings"

	"github.com/yuin/goldmark/ast"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"kairos/shared/text/lazy"
)

// Notes follows CommonMark in where stars count as emphasis. Writers are less strict.
var (
	notesReadsIt  = newInlineParser(parser.NewEmphasisParser())
	writersMeanIt = newInlineParser(lenientEmphasis{})
)

func newInlineParser(emphasis parser.InlineParser) parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1),
			util.Prioritized(parser.NewLinkParser(), 2),
			util.Prioritized(parser.NewAutoLinkParser(), 3),
			util.Prioritized(emphasis, 4),
			util.Prioritized(twoTildes{}, 5),
		),
	)
}

// readInline reads the styles within one line of Markdown.
func readInline(source string) Spans { return readInlineAs(writersMeanIt, source) }

// readInlineAs takes a line that is too dense to be read in linear time as plain text.
func readInlineAs(reading parser.Parser, source string) (merged Spans) {
	source = strings.TrimRight(source, " \t")
	if !strings.ContainsAny(source, "\\*_`[<~&") || isTooDense(source) {
		return Spans{}.with(source, Style{})
	}
	content := []byte(strings.TrimLeft(source, " \t"))
	indent := Spans{{Text: source[:len(source)-len(content)]}}
	pieces := appendPieces(indent, reading.Parse(text.NewReader(content)), content, Style{})
	// A long line can have many thousand pieces, so each run is joined once.
	for style, run := range runs(pieces, func(s Style) Style { return s }) {
		merged = merged.with(run.String(), style)
	}
	return merged
}

func appendPieces(pieces Spans, node ast.Node, source []byte, style Style) Spans {
	switch n := node.(type) {
	case *ast.Text:
		if style.Code {
			return append(pieces, Span{string(n.Value(source)), style})
		}
		return append(pieces, Span{unescaped(string(n.Value(source))), style})
	case *ast.AutoLink:
		style.Link = string(n.URL(source))
		if n.AutoLinkType == ast.AutoLinkEmail {
			return append(pieces, Span{Text: "<" + style.Link + ">"})
		}
		return append(pieces, Span{style.Link, style})
	case *ast.Link:
		style.Link = string(util.UnescapePunctuations(n.Destination))
	case *ast.Image:
		style.Link = string(util.UnescapePunctuations(n.Destination))
	case *ast.CodeSpan:
		style.Code = true
	case *ast.Emphasis:
		style.Bold = style.Bold || n.Level == 2
		style.Italic = style.Italic || n.Level == 1
	case *extended.Strikethrough:
		style.Strike = true
	}
	if !node.HasChildren() {
		return append(pieces, Span{style.Link, style})
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		pieces = appendPieces(pieces, child, source, style)
	}
	return pieces
}

var escapeOrEntity = lazy.Regexp(`\\[[:punct:]]|&(?:amp|lt|gt|quot|apos|nbsp|[mn]dash|hellip|[lr]arr|copy|reg|trade|deg|times|euro|#39);`)

// unescaped reads escaped marks, and the entities that writers use.
func unescaped(text string) string {
	if !strings.ContainsAny(text, `\&`) {
		return text
	}
	return escapeOrEntity().ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '&' {
			return spaces.Replace(html.UnescapeString(match))
		}
		return match[1:]
	})
}
