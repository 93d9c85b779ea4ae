package document

import (
	"bytes"
	"html"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"kairos/shared/text/lazy"
)

func newInlineParser(emphasis parser.InlineParser) parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1), util.Prioritized(parser.NewLinkParser(), 2), util.Prioritized(parser.NewAutoLinkParser(), 3),
			util.Prioritized(emphasis, 4), util.Prioritized(twoTildes{}, 5),
		),
	)
}

// The strict parser reads as Notes does, and the lenient one as writers mean it.
var (
	strictParser  = sync.OnceValue(func() parser.Parser { return newInlineParser(parser.NewEmphasisParser()) })
	lenientParser = sync.OnceValue(func() parser.Parser { return newInlineParser(lenientEmphasis{}) })
)

// lenientEmphasis also takes stars between punctuation and a letter, as in **Note:**text.
// Chinese and Japanese have no space to put there.
type lenientEmphasis struct{}

func (lenientEmphasis) Trigger() []byte                           { return []byte("*_") }
func (lenientEmphasis) IsDelimiter(char byte) bool                { return char == '*' || char == '_' }
func (lenientEmphasis) CanOpenCloser(a, b *parser.Delimiter) bool { return a.Char == b.Char }
func (lenientEmphasis) OnMatch(level int) ast.Node                { return ast.NewEmphasis(level) }

func (l lenientEmphasis) Parse(_ ast.Node, source text.Reader, state parser.Context) ast.Node {
	before := source.PrecendingCharacter()
	rest, place := source.PeekLine()
	mark := parser.ScanDelimiter(rest, before, 1, l)
	if mark == nil {
		return nil
	}
	after, _ := utf8.DecodeRune(rest[mark.OriginalLength:])
	if mark.Char == '*' {
		endsLabel := mark.OriginalLength == 2 && strings.ContainsRune(":.!?", before)
		mark.CanClose = mark.CanClose || endsLabel || (isUnspaced(after) && isPunctuation(before))
		mark.CanOpen = mark.CanOpen || (isUnspaced(before) && isPunctuation(after))
	}
	mark.Segment = place.WithStop(place.Start + mark.OriginalLength)
	source.Advance(mark.OriginalLength)
	state.PushDelimiter(mark)
	return mark
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

func isPunctuation(r rune) bool { return r != utf8.RuneError && util.IsPunctRune(r) }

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
func readInline(source string) Spans { return readInlineWith(lenientParser, source) }

// readInlineWith takes a line that is too dense to be read in linear time as plain text.
func readInlineWith(inlineParser func() parser.Parser, source string) Spans {
	source = strings.TrimRight(source, " \t")
	if !strings.ContainsAny(source, "\\*_`[<~&") || isTooDense(source) {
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
		return append(pieces, Span{unescaped(n.Value(source)), style})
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
func unescaped(text []byte) string {
	if !bytes.ContainsAny(text, `\&`) {
		return string(text)
	}
	return escapeOrEntity().ReplaceAllStringFunc(string(text), func(match string) string {
		if match[0] == '&' {
			return spaces.Replace(html.UnescapeString(match))
		}
		return match[1:]
	})
}
