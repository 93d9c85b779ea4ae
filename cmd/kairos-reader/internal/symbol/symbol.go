// Package symbol tells what the characters of symbol fonts show. A file stores only their codes,
// so that a ticked box would read as a letter, or as nothing.
package symbol

import "strings"

// greek and signs are the font Symbol, from the codes 0x20 and 0xA0 on.
const (
	greek = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
	signs = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫"
)

// pictures holds, for each font, pairs of a code and what it shows.
var pictures = map[string]string{
	"wingdings": "\x20 \x22✂\x28☎\x29✆\x2a✉\x36⌛\x3f✍\x43👍\x44👎\x45☜\x46☞\x4a☺\x4b😐\x4c☹\x51✈\x6c●\x6d❍\x6e■\x6f☐\x70☐\x71☐\x72☐\x73⬧\x74⧫\x75◆\x76❖\x77⬥\x78☒" +
		"\u0080⓪\u0081①\u0082②\u0083③\u0084④\u0085⑤\u0086⑥\u0087⑦\u0088⑧\u0089⑨\u008a⑩\u008c❶\u008d❷\u008e❸\u008f❹\u0090❺\u009e·\u009f•\u00a0▪\u00a1○\u00a2○\u00a4◉\u00a5◎\u00a7▪\u00a8☐\u00ab★" +
		"\u00d8➢\u00df←\u00e0→\u00e1↑\u00e2↓\u00e7←\u00e8→\u00e9↑\u00ea↓\u00ef⇦\u00f0⇨\u00f1⇧\u00f2⇩\u00f3⇔\u00fb✗\u00fc✓\u00fd☒\u00fe☑",
	"wingdings 2": "\x20 \x27☎\x2a☐\x30☐\x35☐\x4f✗\x50✓\x51☒\x52☑\x53☒\x54☒\x55⊗\x56⊗\u0097•\u0098●\u0099○\u009a○\u009b○\u009c◉\u009d◉\u009e◉\u00a1▪\u00a2■\u00a3☐\u00a4☐\u00ea★",
	"wingdings 3": "\x20 \x21←\x22→\x23↑\x24↓\x70▲\x71▼\x74◀\x75▶\x7d▸",
	"webdings":    "\x20 \x33◀\x34▶\x35▲\x36▼\x3d●\x61✓\x63☐\x67■\x6e●\x72✗",
}

// Unknown stands in the text for a symbol that this package lacks.
const Unknown = "[symbol]"

// IsFont reports whether a font's characters are symbols.
func IsFont(font string) bool {
	font = strings.ToLower(font)
	return font == "symbol" || pictures[font] != ""
}

// Of gives what a character shows in such a font. Files move the codes up by 0xF000, or do not.
func Of(font string, code rune) string {
	if code >= 0xF000 && code <= 0xF0FF {
		code -= 0xF000
	} else if code > 0xFF {
		return string(code)
	}
	if font = strings.ToLower(font); font == "symbol" {
		for first, table := range map[rune][]rune{0x20: []rune(greek), 0xA0: []rune(signs)} {
			if code >= first && int(code-first) < len(table) {
				return string(table[code-first])
			}
		}
	}
	pairs := []rune(pictures[font])
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i] == code {
			return string(pairs[i+1])
		}
	}
	return Unknown
}
