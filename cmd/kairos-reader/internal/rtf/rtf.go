// Package rtf reads Rich Text Format, for which Go has no kept library.
package rtf

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"

	"kairos/cmd/kairos-reader/internal/symbol"
	"kairos/shared/reader"
	"kairos/shared/text/lazy"
)

// deepestGroup is far beyond what a program writes.
const deepestGroup = 500

// group is the state between a pair of braces. An inner one starts as a copy.
type group struct {
	look
	// destination is empty for the text itself, and else the control word that began the group.
	destination string
	// closing is written when the group ends.
	closing string
	font    int
	// fallbacks is how many characters follow a \u for programs that do not know it.
	fallbacks int
	isInTable bool
}

type font struct {
	name     string
	codePage int
}

type parser struct {
	rest   []byte
	groups []group
	writer
	codePage, usualFont int
	fonts               map[int]*font
	// pending are bytes of the font's character set, and toSkip counts the fallbacks that are left.
	pending []byte
	toSkip  int
	// isOptional says that the group's first word may be one that a reader does not know.
	isOptional bool
	// instruction collects a field's code, and half is the first half of a surrogate pair.
	instruction strings.Builder
	half        rune
	hasPictures bool
}

// Read gives the text, with tables, links, notes and struck text as other documents have them.
func Read(data []byte) (reader.Reading, error) {
	p := &parser{rest: data, groups: []group{{fallbacks: 1}}, codePage: 1252, fonts: map[int]*font{}}
	for len(p.rest) > 0 && len(p.groups) <= deepestGroup {
		if p.next(); len(p.groups) == 1 {
			break
		}
	}
	p.flush()
	p.setLook(look{})
	reading := reader.Reading{Text: reader.Tidy(p.out.String())}
	if len(p.groups) > 1 {
		reading.Missing = []reader.Gap{{What: "the end of the text", Why: "The file breaks off. Save the attachment: its own program may mend it."}}
	}
	if p.hidSome {
		reading.Removed = []string{reader.HiddenText}
	}
	if p.hasPictures {
		reading.Notes = []string{"Its pictures, equations and embedded objects are not shown."}
	}
	return reading, nil
}

func (p *parser) group() *group { return &p.groups[len(p.groups)-1] }

func (p *parser) take(count int) []byte {
	taken := p.rest[:min(max(count, 0), len(p.rest))]
	p.rest = p.rest[len(taken):]
	return taken
}

func (p *parser) next() {
	switch char := p.take(1)[0]; char {
	case '{':
		p.flush()
		inner := *p.group()
		inner.closing = ""
		p.groups = append(p.groups, inner)
	case '}':
		p.flush()
		p.endGroup()
	case '\\':
		p.control()
	case '\r', '\n', 0:
	default:
		p.addByte(char)
	}
}

var linkField = lazy.Regexp(`HYPERLINK\s+"?((?:https?|mailto):[^"\s]+)`)

func (p *parser) endGroup() {
	ended := *p.group()
	if len(p.groups) == 1 {
		return
	}
	p.groups = p.groups[:len(p.groups)-1]
	p.toSkip = 0
	if ended.destination == "fldinst" && p.group().destination != "fldinst" {
		if match := linkField().FindStringSubmatch(p.instruction.String()); match != nil {
			p.group().closing = " (" + match[1] + ")"
		}
		p.instruction.Reset()
	}
	p.say(ended.closing)
}

func (p *parser) addByte(char byte) {
	if p.toSkip > 0 {
		p.toSkip--
		return
	}
	p.pending = append(p.pending, char)
}

func (p *parser) font() *font { return cmp.Or(p.fonts[p.group().font], &font{}) }

func (p *parser) flush() {
	pending := p.pending
	p.pending = nil
	switch own := p.font(); {
	case pending == nil:
	case p.group().destination == "fonttbl":
		own.name = strings.TrimSpace(own.name + strings.TrimSuffix(string(pending), ";"))
	case symbol.IsFont(own.name):
		for _, code := range pending {
			p.say(symbol.Of(own.name, rune(code)))
		}
	default:
		text, _ := encodingOf(cmp.Or(own.codePage, p.codePage)).NewDecoder().Bytes(pending) // what cannot be decoded is replaced
		p.say(string(text))
	}
}

func encodingOf(codePage int) encoding.Encoding {
	names := map[int]string{932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5", 866: "ibm866", 10000: "macintosh", 65001: "utf-8"}
	if found, err := htmlindex.Get(cmp.Or(names[codePage], "windows-"+strconv.Itoa(codePage))); err == nil {
		return found
	}
	return charmap.Windows1252
}

func (p *parser) say(text string) {
	switch g := p.group(); g.destination {
	case "":
		p.write(text, g.look, g.isInTable)
	case "fldinst":
		p.instruction.WriteString(text)
	}
}

func (p *parser) control() {
	letters := len(p.rest) - len(bytes.TrimLeft(p.rest, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"))
	if letters == 0 {
		p.controlSymbol(string(p.take(1)))
		return
	}
	word := string(p.take(letters))
	digits := len(p.rest) - len(bytes.TrimLeft(bytes.TrimPrefix(p.rest, []byte("-")), "0123456789"))
	value, err := strconv.Atoi(string(p.rest[:digits]))
	if err == nil {
		p.take(digits)
	} else {
		value = 1
	}
	p.rest = bytes.TrimPrefix(p.rest, []byte(" "))
	p.flush()
	p.controlWord(word, value)
	p.isOptional = false
}

func (p *parser) controlSymbol(sign string) {
	switch sign {
	case "'":
		if decoded, err := hex.DecodeString(string(p.take(2))); err == nil && len(decoded) == 1 {
			p.addByte(decoded[0])
		}
	case `\`, "{", "}":
		p.addByte(sign[0])
	case "*":
		p.isOptional = true
	default:
		p.flush()
		p.say(map[string]string{"\n": "\n", "\r": "\n", "~": " ", "_": "-"}[sign])
	}
}
