package document

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/lookup"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"

	"kairos/cmd/kairos-reader/internal/cards"
	"kairos/cmd/kairos-reader/internal/webtext"
	"kairos/shared/reader"
)

func readText(file reader.File) (reading reader.Reading, err error) {
	if bytes.HasPrefix(bytes.TrimPrefix(file.Data, []byte("\ufeff")), []byte("BEGIN:V")) && !utf8.Valid(file.Data) {
		file.Data = cards.Unfolded(file.Data)
	}
	text, guessed := decoded(file)
	text = strings.TrimPrefix(text, "\ufeff")
	ending := endingOf(file.Name)
	switch opening := strings.ToUpper(strings.TrimSpace(text[:min(len(text), 200)])); {
	case isBinary(text):
		return reading, reader.Unknown()
	case strings.HasPrefix(opening, "BEGIN:VCALENDAR") || (ending == ".ics" && strings.Contains(text, "\nBEGIN:VCALENDAR")):
		reading, err = cards.Calendar(text)
	case strings.HasPrefix(opening, "BEGIN:VCARD"):
		reading, err = cards.People(text)
	case ending == ".html" || ending == ".htm" || file.Type == "text/html" || ((ending == ".xls" || ending == ".doc") && strings.HasPrefix(opening, "<")):
		reading, err = readPage(text) // banks and shops send a page under Office's old endings
	default:
		// Tabs at the end of a line are empty cells, so the text is not tidied.
		reading.Text = strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x1a", "").Replace(text), "\n")
	}
	if guessed != "" {
		reading.Notes = append(reading.Notes, "The file does not state its character set. It was read as "+guessed+", which is a guess.")
	}
	return reading, err
}

// decoded takes UTF-8 as that, and else the character set that the file or its sender states.
// Without one it gives the name of the set that the library guessed.
func decoded(file reader.File) (text, guessed string) {
	if utf8.Valid(file.Data) && !bytes.ContainsAny(file.Data, "\x00\x1b") {
		return string(file.Data), ""
	}
	set, name, isStated := charset.DetermineEncoding(file.Data, "text/plain; charset="+file.Charset)
	isInPage := bytes.Contains(bytes.ToLower(file.Data[:min(len(file.Data), 1024)]), []byte("charset="))
	isDisproved := (name == "utf-8" && !utf8.Valid(file.Data)) || strings.EqualFold(file.Charset, "us-ascii")
	if (!isStated && !isInPage) || isDisproved {
		const enough = 256 << 10
		guessed = chardet.Detect(file.Data[:min(len(file.Data), enough)]).Charset
		if set = encodingNamed(guessed); set == nil {
			set, guessed = charset.Lookup("windows-1252")
		}
	}
	data, _ := set.NewDecoder().Bytes(file.Data) // what cannot be decoded is replaced
	return string(data), guessed
}

// encodingNamed prefers the web's reading of a name, which takes in Windows' additions to a set.
func encodingNamed(name string) encoding.Encoding {
	if set, _ := charset.Lookup(name); set != nil {
		return set
	}
	set, _ := lookup.LookupEncoding(name)
	return set
}

func isBinary(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r < '\a' })
}

func readPage(markup string) (reader.Reading, error) {
	text, err := webtext.Convert(markup)
	if err != nil {
		return reader.Reading{}, reader.Damaged("HTML")
	}
	reading := reader.Reading{Text: text.Visible}
	if text.WithHidden != "" {
		reading.Removed = []string{reader.HiddenText}
	}
	return reading, nil
}
