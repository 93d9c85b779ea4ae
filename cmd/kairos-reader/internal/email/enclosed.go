package email

import (
	"mime"
	"slices"
	"strings"

	"github.com/jhillyerd/enmime/v2"
	"github.com/smallstep/pkcs7"
	"golang.org/x/net/html/charset"

	"kairos/cmd/kairos-reader/internal/cards"
	"kairos/cmd/kairos-reader/internal/webtext"
	"kairos/shared/reader"
)

// mostInvitationBytes tells an invitation from an exported calendar, which is read as a file.
const mostInvitationBytes = 200 << 10

// enclose shows the parts that a mail program shows in the message, although they are files.
func (r *walker) enclose(part *enmime.Part) {
	var shown string
	switch part.ContentType {
	case "text/calendar", "application/ics":
		if len(part.Content) <= mostInvitationBytes {
			shown = cards.Invitation(string(part.Content))
		}
	case "message/rfc822", "message/global":
		shown = r.attachedMessage(part)
	case "text/rfc822-headers", "message/global-headers":
		shown = "[Headers of the original message]\n" + parse(reader.Source{Data: slices.Concat(part.Content, []byte("\n\n"))}, deepestShown).head()
	case "message/delivery-status", "message/global-delivery-status", "message/disposition-notification", "message/feedback-report":
		r.Report = true
		shown = "[Delivery report]\n" + string(part.Content)
	}
	// An invitation often comes twice: as a version of the text, and as a file.
	if shown != "" && !slices.Contains(r.enclosed, shown) {
		r.enclosed = append(r.enclosed, shown)
	}
}

func (r *walker) attachedMessage(part *enmime.Part) string {
	if len(part.Content) == 0 {
		return ""
	}
	if r.depth >= deepestShown {
		return "[A further attached message is nested too deeply to show]"
	}
	inner := parse(reader.Source{Data: part.Content, Decoded: r.source.Decoded}, r.depth+1)
	r.HidEnclosed = r.HidEnclosed || inner.HidEnclosed || inner.WithHidden != ""
	return "[Attached message]\n" + inner.whole()
}

// Read shows a message that is a file.
func Read(data []byte) (reader.Reading, error) {
	r := parse(reader.Source{Data: data}, 0)
	if r.Unparsed {
		return reader.Reading{}, reader.PastLimit(deepestNesting, "levels of nesting, and 2,000 parts")
	}
	if r.root == nil {
		return reader.Reading{}, reader.Damaged("a message")
	}
	reading := reader.Reading{Text: r.whole()}
	if r.Attachments != nil {
		reading.Notes = []string{"Of its own files only the names are shown. In mail_read, give one as attachment."}
	}
	if r.WithHidden != "" || r.HidEnclosed {
		reading.Removed = []string{reader.HiddenText}
	}
	return reading, nil
}

// whole is a message with its main headers and the names of its files.
func (r *walker) whole() string {
	head := r.head()
	for _, file := range r.Attachments {
		head += "Attachment: " + file.Name + "\n"
	}
	switch {
	case r.Encrypted:
		head += "[Its text is encrypted]\n"
	case r.Garbled:
		head += "[Its text is damaged, or in an unknown character set]\n"
	}
	return reader.Tidy(head + "\n" + r.Text + "\n\n" + r.Enclosed)
}

func (r *walker) head() string {
	if r.root == nil {
		return ""
	}
	words := mime.WordDecoder{CharsetReader: charset.NewReaderLabel}
	var head strings.Builder
	for _, name := range []string{"From", "To", "Cc", "Date", "Subject"} {
		value := r.root.Header.Get(name)
		if decoded, err := words.DecodeHeader(value); err == nil {
			value = decoded
		}
		if value != "" {
			head.WriteString(name + ": " + strings.Join(strings.Fields(value), " ") + "\n")
		}
	}
	return head.String()
}

// renderSigned opens a message that is wrapped in its signature, which is not checked.
func (r *walker) renderSigned(part *enmime.Part) version {
	signed, err := pkcs7.Parse(part.Content)
	if err != nil || len(signed.Content) == 0 || r.depth >= deepestShown {
		kind := parameter(part, "smime-type")
		isEncrypted := strings.Contains(kind, "enveloped") || (err == nil && len(signed.Signers) == 0 && kind == "")
		r.Encrypted = r.Encrypted || isEncrypted
		// Mail may read a signed text that this library does not.
		r.Garbled = r.Garbled || (kind == "signed-data" && !isHollow(part))
		r.attach(part)
		return version{}
	}
	inner := parse(reader.Source{Data: signed.Content}, r.depth+1)
	r.Attachments = append(r.Attachments, inner.Attachments...)
	r.enclosed = append(r.enclosed, inner.Enclosed)
	r.Garbled = r.Garbled || inner.Garbled
	r.Unparsed = r.Unparsed || inner.Unparsed
	r.Encrypted = r.Encrypted || inner.Encrypted
	r.HidEnclosed = r.HidEnclosed || inner.HidEnclosed
	return version{Text: webtext.Text{Visible: inner.Text, WithHidden: inner.WithHidden}}
}
