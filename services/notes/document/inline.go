package document

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var inlineParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1), util.Prioritized(parser.NewLinkParser(), 2), util.Prioritized(parser.NewAutoLinkParser(), 3),
			util.Prioritized(parser.NewEmphasisParser(), 4), util.Prioritized(twoTildes{}, 5),
		),
	)
})

// twoTildes reads strikethrough. goldmark's own also takes single tildes, and so would drop
// those of "10~12, 14~16".
type twoTildes struct{}

func (twoTildes) Trigger() []byte                           { return []byte("~") }
func (twoTildes) IsDelimiter(char byte) bool                { return char == '~' }
func (twoTildes) CanOpenCloser(a, b *parser.Delimiter) bool { return a.Char == b.Char }
func (twoTildes) OnMatch(int) ast.Node                      { return extended.NewStrikethrough() }

func (t twoTildes) Parse(_ ast.Node, source text.Reader, state parser.Context) ast.Node {
	before := source.PrecendingCharacter()
	rest, place := source.PeekLine()
	if before == '~' {
		return nil
	}
	mark := parser.ScanDelimiter(rest, before, 2, t)
	if mark == nil || mark.OriginalLength != 2 {
		return nil
	}
	mark.Segment = place.WithStop(place.Start + 2)
	source.Advance(2)
	state.PushDelimiter(mark)
	return mark
}

// readInline reads the styles within one line of Markdown.
func readInline(source string) Spans {
	source = strings.TrimRight(source, " \t")
	if !strings.ContainsAny(source, "\\*_`[<~") {
		return Spans{}.with(source, Style{})
	}
	content := []byte(strings.TrimLeft(source, " \t"))
	indent := Spans{{Text: source[:len(source)-len(content)]}}
	var merged Spans
	// A long line can have many thousand pieces, so each run is joined once.
	for style, run := range runs(appendPieces(indent, inlineParser().Parse(text.NewReader(content)), content, Style{}), func(s Style) Style { return s }) {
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
		return append(pieces, Span{string(util.UnescapePunctuations(n.Value(source))), style})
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
