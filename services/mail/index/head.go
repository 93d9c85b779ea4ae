package index

import (
	"cmp"
	"net/textproto"
	"slices"
	"strings"

	"kairos/services/mail/message"
	"kairos/shared/text/lazy"
)

// Head is a message's headers, with what they tell for sorting mail.
type Head struct {
	message.Head
	// Bulk is set for what no person wrote to the user or to a group: newsletters, and all that is Automatic.
	Bulk bool `json:",omitzero"`
	// Automatic is set for what is nobody's word: a receipt, an answer to an invitation, a notification.
	Automatic   bool   `json:",omitzero"`
	Unsubscribe string `json:",omitzero"`
	// Plain says that the message is built so that it cannot have attachments.
	Plain bool `json:",omitzero"`
}

var (
	// automaticSender finds the addresses that nobody reads.
	automaticSender = lazy.Regexp(`(?i)(^|[._+-])(no[._-]?reply|do[._-]?not[._-]?reply|mailer-daemon|postmaster|notifications?|notify)([._+-][^@]*)?@`)
	// noticeSubject is how mail programs name a receipt or an answer to an invitation, where no other header tells.
	noticeSubject = lazy.Regexp(`(?i)^(read|not read|delivered|undeliverable|accepted|declined|tentative|tentatively accepted|automatic reply|out of office|` +
		`gelesen|nicht gelesen|zugesagt|angenommen|abgelehnt|abgesagt|mit vorbehalt|automatische antwort|` +
		`lu|non lu|acceptée?|refusée?|provisoire|réponse automatique|leído|no leído|aceptad[oa]|rechazad[oa]|respuesta automática)[\s\x{a0}]?: `)
	unsubscribeLink = lazy.Regexp(`(?i)<((?:https?|mailto):[^<>]{1,1000})>`)
)

// headers are a message's, by name.
type headers struct{ textproto.MIMEHeader }

// keyword is a header's value without its parameters, in lower case.
func (h headers) keyword(name string) string {
	word, _, _ := strings.Cut(h.Get(name), ";")
	return strings.ToLower(strings.TrimSpace(word))
}

// ParseHead reads the headers at the start of text.
func ParseHead(text string) *Head {
	head := &Head{Head: message.ParseHead(text)}
	h := headers{message.ReadHeader(text)}
	head.Automatic = h.areAutomatic(&head.Head)
	isList := cmp.Or(h.Get("List-Id"), h.Get("List-Unsubscribe"), h.Get("List-Post")) != "" || slices.Contains([]string{"bulk", "list", "junk"}, h.keyword("Precedence"))
	head.Bulk = head.Automatic || (isList && !h.areOfGroup(&head.Head))
	if link := unsubscribeLink().FindStringSubmatch(strings.Join(strings.Fields(h.Get("List-Unsubscribe")), "")); link != nil {
		head.Unsubscribe = strings.Clone(link[1])
	}
	mediaType := h.keyword("Content-Type")
	isFile := h.keyword("Content-Disposition") == "attachment" || strings.Contains(strings.ToLower(h.Get("Content-Type")+h.Get("Content-Disposition")), "name")
	head.Plain = (mediaType == "text/plain" || mediaType == "text/html") && !isFile
	return head
}

func (h headers) areAutomatic(head *message.Head) bool {
	saysSo := cmp.Or(h.keyword("Auto-Submitted"), "no") != "no" || h.keyword("Return-Path") == "<>" || h.keyword("Precedence") == "auto_reply" ||
		cmp.Or(h.Get("X-Autoreply"), h.Get("X-Autorespond")) != ""
	contentType := strings.ToLower(strings.NewReplacer(`"`, "", " ", "").Replace(h.Get("Content-Type")))
	isNotice := h.keyword("Content-Type") == "multipart/report" || strings.Contains(contentType, "method=reply") ||
		h.keyword("Content-Class") == "urn:content-classes:mdn" || (noticeSubject().MatchString(head.Subject) && (head.Parents != nil || h.keyword("Content-Type") != "text/plain"))
	isUnread := slices.ContainsFunc(head.From, func(from message.Address) bool { return automaticSender().MatchString(from.Address) })
	return saysSo || isNotice || isUnread
}

// areOfGroup tells a person who writes through a list from a newsletter: members can post, or it is a reply.
func (h headers) areOfGroup(head *message.Head) bool {
	if head.Parents != nil {
		return true
	}
	post := strings.ToLower(h.Get("List-Post"))
	// A group that must rewrite its members' addresses names them "Bo via Choir".
	isOfList := func(from message.Address) bool {
		return strings.Contains(post, "mailto:"+strings.ToLower(from.Address)) && !strings.Contains(from.Name, " via ")
	}
	return strings.Contains(post, "mailto:") && !slices.ContainsFunc(head.From, isOfList)
}
