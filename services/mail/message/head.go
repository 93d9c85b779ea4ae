package message

import (
	"net/mail"
	"slices"
	"strings"

	"kairos/shared/text/lazy"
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

var bracketed = lazy.Regexp(`<([^<>\s]+)>`)

// ParseHead reads the headers at the start of text, as far as they can be read.
func ParseHead(text string) Head {
	header := ReadHeader(HeaderText(text))
	head := Head{
		MessageID: strings.Trim(header.Get("Message-Id"), "<> "), Subject: decodeWords(header.Get("Subject")),
		From: addresses(header.Values("From")), To: addresses(header.Values("To")), Cc: addresses(header.Values("Cc")),
		Bcc: addresses(header.Values("Bcc")), ReplyTo: addresses(header.Values("Reply-To")),
		DeliveredTo: addresses(slices.Concat(header.Values("X-Original-To"), header.Values("Delivered-To"))),
	}
	if match := bracketed().FindStringSubmatch(header.Get("Message-Id")); match != nil {
		head.MessageID = match[1] // a comment may follow it
	}
	for _, match := range bracketed().FindAllStringSubmatch(header.Get("References")+header.Get("In-Reply-To"), -1) {
		head.Parents = append(head.Parents, match[1])
	}
	return head
}

// HasLineBreak reports text that could start a header of its own.
func HasLineBreak(text string) bool { return strings.ContainsAny(text, "\r\n\v\f\u0085\u2028\u2029") }
