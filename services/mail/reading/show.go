package reading

import (
	"cmp"
	"strings"

	"kairos/services/mail/mailbox"
	"kairos/services/mail/message"
	"kairos/services/mail/store"
	"kairos/shared/api/result"
	"kairos/shared/reader"
	"kairos/shared/tool"
)

func gapsOf(c store.Content, id string) []tool.Gap {
	switch {
	case c.Fragment:
		return []tool.Gap{tool.GapOf("the rest of the text, and any attachments, of "+id, store.ErrNotArrived)}
	case c.Unparsed:
		return []tool.Gap{tool.GapOf("attachments of "+id, store.ErrTooIntricate)}
	case c.LacksAny():
		return []tool.Gap{tool.GapOf("attachments of "+id, store.ErrNotArrived)}
	}
	return nil
}

func showHead(v mailbox.View, r *store.Message) result.MessageWithBody {
	return result.MessageWithBody{Message: store.Show(v, r), Cc: message.Strings(r.Header.Cc), Bcc: message.Strings(r.Header.Bcc), ReplyTo: message.Join(r.Header.ReplyTo)}
}

func ShowWhole(v mailbox.View, r *store.Message, c store.Content, args Args) result.MessageWithBody {
	shown := showHead(v, r)
	text := c.Source
	if args.Format != "source" {
		text, shown.Removed = readable(c, r.Header, args.IncludeQuoted)
	}
	if c.HasOthersText() {
		shown.Origin = store.OthersText(true)
	}
	var notes []string
	if shown.Removed != nil {
		hint := "; include_quoted shows all."
		if c.HidEnclosed {
			hint = `; format: "source" shows all.`
		}
		notes = append(notes, "Left out: "+strings.Join(shown.Removed, " and ")+hint)
	}
	if text == "" && !c.Fragment {
		notes = append(notes, whyEmpty(c))
	}
	if c.Fragment {
		notes = append(notes, "The message has not arrived whole, so this is at most a part of it.")
	}
	if c.ByMail && !c.Fragment && args.Format != "source" {
		notes = append(notes, "This is Mail's own rendering, which can lack the addresses of links.")
	}
	if c.Source == "" && !c.Fragment {
		notes = append(notes, "Its list of attachments can lack some too.")
	}
	shown.Note = strings.Join(notes, " ")
	shown.Attachments = filesOf(c)
	setBody(&shown, text, args)
	return shown
}

// readable is the text with what is enclosed in the message, and names what it leaves out.
func readable(c store.Content, head *message.Head, whole bool) (text string, removed []string) {
	switch {
	case whole:
		text = cmp.Or(c.WithHidden, c.Text)
	case c.Report:
		text = c.Text
	default:
		text, removed = message.WrittenTwice(c.Text, c.Plain, head)
	}
	if c.HidEnclosed || (c.WithHidden != "" && !whole) {
		removed = append(removed, reader.HiddenText)
	}
	text = strings.Trim(text+"\n\n"+c.Enclosed, "\n")
	if !whole {
		text = message.LinksLast(text)
	}
	return text, removed
}

func whyEmpty(c store.Content) string {
	switch {
	case c.Encrypted:
		return "The message is encrypted; read it in Mail. kairos_open shows it there."
	case len(c.Attachments) > 0:
		return "The message has no text, only attachments; attachment reads one."
	case c.WithHidden != "":
		return "The message has no visible text."
	case strings.Contains(c.Source, "<img"):
		return "The message has no text, only pictures on the web, which Kairos does not load."
	}
	return "The message has no text."
}

func filesOf(c store.Content) (all []result.MessageAttachment) {
	for _, file := range c.Attachments {
		all = append(all, result.MessageAttachment{Name: file.Name, Size: file.Size, Type: file.Type, NotArrived: file.NotArrived})
	}
	return all
}

// setBody gives the message the part of the text that offset and max_chars ask for.
func setBody(m *result.MessageWithBody, text string, args Args) {
	part := reader.PartOf(text, args.Offset, args.MaxChars)
	m.Body = &part.Text
	setPart(m, part, text)
}

// setPart says where a part stands in the whole text.
func setPart(m *result.MessageWithBody, part reader.Part, whole string) {
	m.HasMore = part.NextOffset > 0
	m.NextOffset = part.NextOffset
	if len(part.Text) < len(whole) {
		m.TotalChars = part.TotalChars
	}
}
