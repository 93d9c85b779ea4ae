package rtf

import (
	"slices"
	"strings"
	"unicode/utf16"

	"kairos/cmd/kairos-reader/internal/symbol"
)

var (
	// characters are the control words that stand for text.
	characters = map[string]string{
		"par": "\n", "line": "\n", "sect": "\n", "page": "\n", "tab": "\t", "emdash": "—", "endash": "–", "emspace": " ", "enspace": " ",
		"bullet": "•", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "nestcell": "; ",
	}
	// asides are the groups that are shown in brackets, with their labels.
	asides = map[string]string{
		"footnote": "Note", "annotation": "Comment", "shptxt": "Text box", "header": "Header", "headerl": "Header", "headerr": "Header",
		"headerf": "Header", "footer": "Footer", "footerl": "Footer", "footerr": "Footer", "footerf": "Footer",
	}
	// unseen are the groups without text that are not marked as optional.
	unseen   = strings.Fields("fonttbl colortbl stylesheet info fldinst sp shprslt nonshppict nonesttables xe tc listtable revtbl")
	pictures = strings.Fields("pict shppict object objdata NeXTGraphic moMath")
	// codePages are by the number of a font's character set.
	codePages = map[int]int{
		77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250,
	}
)

// controlWord gets the value 1 for a word without one.
func (p *parser) controlWord(word string, value int) {
	g := p.group()
	switch word {
	case "u":
		p.unicode(rune(uint16(value)))
		p.toSkip = g.fallbacks
	case "uc":
		g.fallbacks = value
	case "bin":
		p.take(value)
	case "ansicpg":
		p.codePage = value
	case "mac":
		p.codePage = 10000
	case "deff":
		p.usualFont = value
		g.font = value
	case "f":
		if g.font = value; g.destination == "fonttbl" {
			p.fonts[value] = &font{}
		}
	case "fcharset":
		p.font().codePage = codePages[value]
	case "plain":
		g.look = look{}
		g.font = p.usualFont
	case "pard", "intbl":
		g.isInTable = word == "intbl"
	case "cell", "row":
		if g.destination == "" {
			p.endCell(word == "row")
		}
	default:
		if !g.set(word, value != 0) {
			p.otherWord(word)
		}
	}
}

func (p *parser) otherWord(word string) {
	switch g := p.group(); {
	case characters[word] != "":
		p.say(characters[word])
	case asides[word] != "":
		p.say(" [" + asides[word] + ": ")
		g.closing = "] "
	case word == "shpinst":
	case slices.Contains(pictures, word):
		p.hasPictures = true
		g.destination = word
	case p.isOptional || slices.Contains(unseen, word):
		g.destination = word
	}
}

func (p *parser) unicode(char rune) {
	switch {
	case utf16.IsSurrogate(char) && p.half == 0:
		p.half = char
	case utf16.IsSurrogate(char):
		p.say(string(utf16.DecodeRune(p.half, char)))
		p.half = 0
	case char >= 0xF000 && char <= 0xF0FF:
		p.say(symbol.Of(p.font().name, char))
	case char == '\u2028':
		p.say("\n")
	default:
		p.say(string(char))
	}
}

// look is what of a text's formatting changes its meaning.
type look struct{ isHidden, isStruck, isRaised, isLowered bool }

// set reports whether the word is one of these.
func (l *look) set(word string, on bool) bool {
	switch word {
	case "v":
		l.isHidden = on
	case "strike", "striked", "deleted":
		l.isStruck = on
	case "super", "sub", "nosupersub":
		l.isRaised = word == "super" && on
		l.isLowered = word == "sub" && on
	default:
		return false
	}
	return true
}

// marks stand around a text with this look.
func (l look) marks() (opening, closing string) {
	switch {
	case l.isStruck:
		return "~~", "~~"
	case l.isRaised:
		return "^(", ")"
	case l.isLowered:
		return "_(", ")"
	}
	return "", ""
}

// writer puts the text together.
type writer struct {
	out     strings.Builder
	written look
	hidSome bool
	// endsParagraph says that a paragraph ended in the present cell, after its last text.
	endsParagraph bool
	// isInRow says that a table's row has begun, and isInCell that its present cell has text.
	isInRow, isInCell bool
}

func (w *writer) setLook(l look) {
	opening, _ := l.marks()
	if was, closing := w.written.marks(); was != opening {
		w.out.WriteString(closing + opening)
	}
	w.written = l
}

func (w *writer) write(text string, l look, isInTable bool) {
	switch {
	case text == "":
		return
	case l.isHidden:
		w.hidSome = w.hidSome || strings.TrimSpace(text) != ""
		return
	case text == "\n":
		l = look{}
	}
	if isInTable && text == "\n" {
		w.endsParagraph = w.isInCell
		return
	}
	if isInTable {
		w.beginCell()
	}
	w.setLook(l)
	w.out.WriteString(text)
}

func (w *writer) beginCell() {
	if !w.isInRow {
		w.setLook(look{})
		w.out.WriteString("|")
	}
	if !w.isInCell {
		w.out.WriteString(" ")
	}
	if w.endsParagraph {
		w.out.WriteString("; ")
	}
	w.endsParagraph = false
	w.isInRow = true
	w.isInCell = true
}

func (w *writer) endCell(endsRow bool) {
	w.setLook(look{})
	switch {
	case endsRow:
		w.out.WriteString("\n")
	case w.isInCell || w.isInRow:
		w.out.WriteString(" |")
	default:
		w.out.WriteString("| |")
	}
	w.endsParagraph = false
	w.isInRow = !endsRow
	w.isInCell = false
}
