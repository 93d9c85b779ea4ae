package document

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var inlineTokens = []string{
	"*", "**", "***", "_", "__", "~", "~~", "`", "``", "\\", "&amp;", "&",
	"[", "![", "]", "](", "](u)", "[a](u ", "[a](<", "[](u)", "(", ")", `"`, "'",
	"<", ">", "<http://a.example>", "<a@b.example>", "<ab:", "@",
	" ", "\t", "\u00A0", "a", "1", ".", ":", "!", "é", "€", "中", "。", "\uFFFC",
}

func TestInlineAgreesWithGoldmark(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		// Tokens meet each other more often in a line of only a few kinds.
		kinds := random.Perm(len(inlineTokens))[:3+random.IntN(8)]
		var line strings.Builder
		for range 1 + random.IntN(20) {
			line.WriteString(inlineTokens[kinds[random.IntN(len(kinds))]])
		}
		compareWithGoldmark(t, line.String())
	}
}

func FuzzInlineAgreesWithGoldmark(f *testing.F) {
	f.Add(strings.Join(inlineTokens, ""))
	f.Add("**Note:**text, *a**b**c*, ~~gone~~, `` `code` `` and [![a](b)](<c d> 'title')")
	f.Fuzz(func(t *testing.T, line string) {
		// goldmark gives up on brackets that are a thousand bytes apart.
		if len(line) <= mostMarks && utf8.ValidString(line) && !strings.ContainsAny(line, "\r\n\x00") {
			compareWithGoldmark(t, line)
		}
	})
}

var goldmarkParsers = map[emphasisReading]parser.Parser{
	notesReadsIt:  newInlineParser(parser.NewEmphasisParser()),
	writersMeanIt: newInlineParser(lenientEmphasis{}),
}

func compareWithGoldmark(t *testing.T, line string) {
	t.Helper()
	for reading, goldmark := range goldmarkParsers {
		got := []Span(readInlineAs(reading, line))
		want := []Span(readWithGoldmark(goldmark, line))
		if !slices.Equal(got, want) {
			t.Fatalf("reading %d of %q\ngave %+v\nwant %+v", reading, line, got, want)
		}
	}
}

func newInlineParser(emphasis parser.InlineParser) parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1), util.Prioritized(parser.NewLinkParser(), 2), util.Prioritized(parser.NewAutoLinkParser(), 3),
			util.Prioritized(emphasis, 4), util.Prioritized(twoTildes{}, 5),
		),
	)
}

// lenientEmphasis is writersMeanIt for goldmark.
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
		mark.CanClose = mark.CanClose || endsLabel || isUnspacedBeside(after, before)
		mark.CanOpen = mark.CanOpen || isUnspacedBeside(before, after)
	}
	mark.Segment = place.WithStop(place.Start + mark.OriginalLength)
	source.Advance(mark.OriginalLength)
	state.PushDelimiter(mark)
	return mark
}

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

func readWithGoldmark(inlineParser parser.Parser, source string) Spans {
	source = strings.TrimRight(source, " \t")
	content := []byte(strings.TrimLeft(source, " \t"))
	indent := Spans{{Text: source[:len(source)-len(content)]}}
	var merged Spans
	for style, run := range runs(appendPieces(indent, inlineParser.Parse(text.NewReader(content)), content, Style{}), func(s Style) Style { return s }) {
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
