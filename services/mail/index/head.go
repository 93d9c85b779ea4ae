package index

import (
	"cmp"
	"slices"
	"strings"

	"kairos/services/mail/message"
	"kairos/shared/text/lazy"
)

// Head is a message's headers, with what they tell for sorting mail.
type Head struct {
	message.Head
	// Bulk is set for list mail and automatic mail.
	Bulk        bool   `json:",omitzero"`
	Unsubscribe string `json:",omitzero"`
	// Mixed says that the message is built as those with attachments are, and Plain that it cannot have any.
	Mixed bool `json:",omitzero"`
	Plain bool `json:",omitzero"`
}

var (
	// automaticSender finds the addresses that nobody reads.
	automaticSender = lazy.Regexp(`(?i)(^|[._+-])(no[._-]?reply|do[._-]?not[._-]?reply|mailer-daemon)([._+-][^@]*)?@`)
	unsubscribeLink = lazy.Regexp(`(?i)<((?:https?|mailto):[^<>]{1,1000})>`)
)

// ParseHead reads the headers at the start of text.
func ParseHead(text string) *Head {
	head := &Head{Head: message.ParseHead(text)}
	values := message.ReadHeader(text)
	keyword := func(name string) string {
		word, _, _ := strings.Cut(values.Get(name), ";")
		return strings.ToLower(strings.TrimSpace(word))
	}
	isList := cmp.Or(values.Get("list-id"), values.Get("list-unsubscribe"), values.Get("list-post")) != ""
	isMarkedBulk := slices.Contains([]string{"bulk", "list", "junk", "auto_reply"}, keyword("precedence"))
	isAutomatic := cmp.Or(keyword("auto-submitted"), "no") != "no" || keyword("return-path") == "<>" || values.Get("x-autoreply") != ""
	isUnread := slices.ContainsFunc(head.From, func(from message.Address) bool { return automaticSender().MatchString(from.Address) })
	head.Bulk = isList || isMarkedBulk || isAutomatic || isUnread

	if link := unsubscribeLink().FindStringSubmatch(strings.Join(strings.Fields(values.Get("list-unsubscribe")), "")); link != nil {
		head.Unsubscribe = strings.Clone(link[1])
	}
	mediaType := keyword("content-type")
	isFile := keyword("content-disposition") == "attachment" || strings.Contains(strings.ToLower(values.Get("content-type")+values.Get("content-disposition")), "name")
	head.Mixed = mediaType == "multipart/mixed"
	head.Plain = (mediaType == "text/plain" || mediaType == "text/html") && !isFile
	return head
}
