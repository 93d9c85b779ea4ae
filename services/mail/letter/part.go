package letter

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"io"
	"mime"
	"mime/quotedprintable"
	"net/textproto"
	"strings"
	"unicode/utf8"

	// Only this package of enmime: its main one costs every agent 750 KB as it starts.
	"github.com/jhillyerd/enmime/v2/mediatype"
	"golang.org/x/net/html/charset"
)

// words reads encoded headers. Those in an unknown character set keep their ASCII.
var words = mime.WordDecoder{CharsetReader: func(label string, encoded io.Reader) (io.Reader, error) {
	if decoded, err := charset.NewReaderLabel(label, encoded); err == nil {
		return decoded, nil
	}
	return encoded, nil
}}

func decodeWords(text string) string {
	decoded, _ := words.DecodeHeader(text) // only the CharsetReader could fail
	return decoded
}

// cutHeader takes a line without a name for the rest of the one before, where net/mail would give up.
func cutHeader(source string) (header textproto.MIMEHeader, body string) {
	var fields [][]string
	body = source
	for line := range strings.Lines(source) {
		if body = body[len(line):]; strings.TrimRight(line, "\r\n") == "" {
			break
		}
		if fields == nil || strings.Contains(line, ":") && line[0] != ' ' && line[0] != '\t' {
			fields = append(fields, nil)
		}
		fields[len(fields)-1] = append(fields[len(fields)-1], strings.TrimSpace(line))
	}
	header = textproto.MIMEHeader{}
	for _, lines := range fields {
		name, value, _ := strings.Cut(strings.Join(lines, " "), ":")
		// Cloned, since a row keeps some values and must not keep all the headers with them.
		header.Add(strings.TrimSpace(name), strings.Clone(strings.TrimSpace(value)))
	}
	return header, body
}

// part is a message or one of its MIME parts.
type part struct {
	mediaType, charset, boundary, encoding, fileName string
	attached                                         bool
	body                                             string
}

func newPart(header textproto.MIMEHeader, body string) part {
	mediaType, params, _, err := mediatype.Parse(header.Get("Content-Type"))
	if err != nil {
		mediaType, _, _ = mime.ParseMediaType(header.Get("Content-Type"))
	}
	disposition, file, _, _ := mediatype.Parse(header.Get("Content-Disposition"))
	return part{
		mediaType: mediaType, charset: strings.ToLower(params["charset"]), boundary: params["boundary"],
		encoding: strings.ToLower(header.Get("Content-Transfer-Encoding")),
		fileName: decodeWords(cmp.Or(file["filename"], params["name"], params["file"])), attached: disposition == "attachment", body: body,
	}
}

// children allows for mixed line ends, broken headers and a missing last boundary, at each of
// which mime/multipart would lose the files that follow.
func (p part) children() (all []part) {
	start, end := -1, 0
	add := func(source string) { all = append(all, newPart(cutHeader(source))) }
	for line := range strings.Lines(p.body) {
		rest, marked := strings.CutPrefix(line, "--"+p.boundary)
		if rest = strings.TrimSpace(rest); marked && (rest == "" || strings.HasPrefix(rest, "--")) {
			if start >= 0 {
				add(strings.TrimSuffix(strings.TrimSuffix(p.body[start:end], "\n"), "\r"))
			}
			if start = end + len(line); rest != "" {
				return all
			}
		}
		end += len(line)
	}
	if start >= 0 {
		add(p.body[start:])
	}
	return all
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// onlyBase64 drops padding and the characters that RFC 2045 says to ignore.
func onlyBase64(r rune) rune {
	if 'A' <= r && r <= 'Z' || 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '+' || r == '/' {
		return r
	}
	return -1
}

// data undoes the transfer encoding. For what is not sound, Mail has to be asked.
func (p part) data() (data []byte, sound bool) {
	var err error
	switch p.encoding {
	case "base64":
		data, err = base64.RawStdEncoding.DecodeString(strings.Map(onlyBase64, p.body))
	case "quoted-printable":
		// The decoder fails on a line that is longer than its buffer.
		data, err = io.ReadAll(quotedprintable.NewReader(bufio.NewReaderSize(strings.NewReader(p.body), len(p.body)+1)))
	default:
		// A source reaches Kairos as text, so raw bytes of an old character set are lost.
		return []byte(p.body), p.charset == "" || p.charset == "utf-8" || isASCII(p.body)
	}
	return data, err == nil
}

// text is the data in UTF-8. What is UTF-8 already stays so, whatever its label says.
func (p part) text() (text string, sound bool) {
	data, sound := p.data()
	if text = string(data); utf8.ValidString(text) && (p.charset == "" || !isASCII(text)) {
		return text, sound
	}
	encoding, _, known := charset.DetermineEncoding(data, "text/plain; charset="+p.charset)
	text, err := encoding.NewDecoder().String(text)
	// HTML can name its own character set, and Mail's text would lack its links.
	return text, sound && err == nil && (known || p.mediaType == "text/html")
}
