package document

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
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

func isUnspacedBeside(letter, mark rune) bool {
	isUnspaced := unicode.In(letter, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
	return isUnspaced && mark != utf8.RuneError && unicode.In(mark, unicode.P, unicode.S)
}
