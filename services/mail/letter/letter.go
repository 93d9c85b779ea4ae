// Package letter turns a message's source into what a person would read.
package letter

import (
	"bufio"
	"cmp"
	"fmt"
	"mime"
	"net/mail"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jhillyerd/enmime/v2"
)

// Head is a message's decoded headers.
type Head struct {
	MessageID, Subject         string
	From, To, Cc, Bcc, ReplyTo []Address
	// Parents are the Message-IDs in References and In-Reply-To.
	Parents []string
	// DeliveredTo holds the addresses by which the message came, which To and Cc may not show.
	DeliveredTo []Address
}

// Address is a sender or recipient.
type Address struct {
	Name    string `json:"name,omitempty"`
	Address string `json:"address"`
}

// String is the form that ParseAddresses accepts back.
func (a Address) String() string {
	switch {
	case a.Name == "" || a.Address == "":
		return a.Name + a.Address
	case strings.ContainsAny(a.Name, `,;:<>@"()[]\`):
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(a.Name) + `" <` + a.Address + ">"
	}
	return a.Name + " <" + a.Address + ">"
}

// Strings prints each address.
func Strings(addresses []Address) (printed []string) {
	for _, address := range addresses {
		printed = append(printed, address.String())
	}
	return printed
}

// Join prints the addresses as one list.
func Join(addresses []Address) string { return strings.Join(Strings(addresses), ", ") }

// ParseAddresses reads a list that a caller typed.
func ParseAddresses(text string) ([]Address, error) {
	list, err := mail.ParseAddressList(text)
	return converted(list), err
}

func converted(list []*mail.Address) (addresses []Address) {
	for _, address := range list {
		addresses = append(addresses, Address{address.Name, address.Address})
	}
	return addresses
}

// addresses keeps a header that is no address list as a name, so that it is still shown.
func addresses(values []string) []Address {
	text := strings.Join(values, ", ")
	if strings.TrimSpace(text) == "" {
		return nil
	}
	list, err := enmime.ParseAddressList(text)
	if err != nil {
		return []Address{{Name: enmime.DecodeRFC2047(text)}}
	}
	return converted(list)
}

type ignored struct{}

func (ignored) AddError(string, string, ...any)   {}
func (ignored) AddWarning(string, string, ...any) {}

var bracketed = regexp.MustCompile(`<([^<>\s]+)>`)

// ParseHead reads the headers at the start of text, as far as they can be read.
func ParseHead(text string) Head {
	header, _ := enmime.ReadHeader(bufio.NewReader(strings.NewReader(text+"\n\n")), ignored{})
	head := Head{
		MessageID: strings.Trim(header.Get("Message-Id"), "<> "), Subject: enmime.DecodeRFC2047(header.Get("Subject")),
		From: addresses(header.Values("From")), To: addresses(header.Values("To")), Cc: addresses(header.Values("Cc")),
		Bcc: addresses(header.Values("Bcc")), ReplyTo: addresses(header.Values("Reply-To")),
		DeliveredTo: addresses(slices.Concat(header.Values("X-Original-To"), header.Values("Delivered-To"))),
	}
	for _, match := range bracketed.FindAllStringSubmatch(header.Get("References")+header.Get("In-Reply-To"), -1) {
		head.Parents = append(head.Parents, match[1])
	}
	return head
}

// Attachment is a file in a message.
type Attachment struct {
	Name string `json:"name"`
	Size int    `json:"size"`
	Type string `json:"type"`
	// Data is nil where only Mail has it.
	Data []byte `json:"-"`
}

// TypeOf guesses a media type from a file's name.
func TypeOf(name string) string {
	mediaType, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(name)), ";")
	return cmp.Or(mediaType, "application/octet-stream")
}

// Body is a message's whole text, with link addresses and with > before quoted lines.
type Body struct {
	Text        string
	Attachments []Attachment
	// Garbled says that the text is in raw bytes of an old character set. A source reaches
	// Kairos as text, so those bytes are lost, and only Mail can still read them.
	Garbled bool
}

var parser = enmime.NewParser(enmime.DisableTextConversion(true), enmime.DisableCharacterDetection(true), enmime.SkipMalformedParts(true))

// ParseBody reads a message's source.
func ParseBody(source string) (Body, error) {
	root, err := parser.ReadParts(strings.NewReader(source))
	if err != nil {
		return Body{}, err
	}
	var body Body
	body.Text = Tidy(body.render(root, !isASCII(source)))
	return body, nil
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// render returns a part's text, and collects its files.
func (b *Body) render(part *enmime.Part, eightBit bool) string {
	isText := part.ContentType == "" || part.ContentType == "text/plain" || part.ContentType == "text/html"
	switch {
	case part.FirstChild != nil:
		var texts []string
		for child := part.FirstChild; child != nil; child = child.NextSibling {
			if text := b.render(child, eightBit); strings.TrimSpace(text) != "" {
				texts = append(texts, text)
			}
		}
		if part.ContentType == "multipart/alternative" && len(texts) > 1 {
			return better(texts[0], texts[len(texts)-1])
		}
		return strings.Join(texts, "\n\n")
	case strings.HasPrefix(part.ContentType, "multipart/"):
		return ""
	case !isText || part.FileName != "" || part.Disposition == "attachment":
		b.attach(part)
		return ""
	}
	encoding, charset := strings.ToLower(part.Header.Get("Content-Transfer-Encoding")), strings.ToLower(part.Charset)
	if eightBit && encoding != "base64" && encoding != "quoted-printable" && charset != "" && charset != "utf-8" && !isASCII(string(part.Content)) {
		b.Garbled = true
	}
	if part.ContentType == "text/html" {
		return FromHTML(string(part.Content))
	}
	return string(part.Content)
}

func (b *Body) attach(part *enmime.Part) {
	name := part.FileName
	if name == "" {
		endings := map[string]string{"message/rfc822": ".eml", "text/calendar": ".ics", "image/png": ".png", "image/jpeg": ".jpg", "text/plain": ".txt"}
		name = fmt.Sprintf("attachment-%d%s", len(b.Attachments)+1, endings[part.ContentType])
	}
	mediaType := part.ContentType
	if mediaType == "" || mediaType == "application/octet-stream" {
		mediaType = TypeOf(name)
	}
	data := part.Content
	if data == nil {
		data = []byte{}
	}
	b.Attachments = append(b.Attachments, Attachment{name, len(data), mediaType, data})
}

var webAddress = regexp.MustCompile(`https?://[^\s<>()]+`)

// better prefers the plain version, unless only the rich one has the links.
func better(plain, rich string) string {
	known := map[string]bool{}
	for _, address := range webAddress.FindAllString(plain, -1) {
		known[strings.TrimRight(address, "/.,]")] = true
	}
	for _, address := range webAddress.FindAllString(rich, -1) {
		if !known[strings.TrimRight(address, "/.,]")] {
			return rich
		}
	}
	return plain
}

var oddSpace = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n", "\u00a0", " ", "\ufffc", "", "\ufeff", "", "\x00", "")

// Tidy unifies line ends, and drops attachment placeholders and runs of empty lines.
func Tidy(text string) string {
	var tidied strings.Builder
	blank := true
	for line := range strings.Lines(oddSpace.Replace(strings.ToValidUTF8(text, "\ufffd"))) {
		if line = strings.TrimRightFunc(line, unicode.IsSpace); line != "" || !blank {
			tidied.WriteString(line + "\n")
		}
		blank = line == ""
	}
	return strings.TrimRight(tidied.String(), "\n")
}
