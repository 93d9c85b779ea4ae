package mail

import (
	"errors"
	"fmt"
	"mime"
	netmail "net/mail"
	"strings"
	"time"

	"kairos/cmd/kairos-sim/internal/mac"
)

const (
	day = 24 * time.Hour
	// rareShare gives each regular 20 messages in an inbox of 50,000.
	rareShare = 2500
)

var (
	me       = netmail.Address{Name: "Me", Address: "me@example.com"}
	topics   = strings.Fields("Invoice Regatta Choir Lease Budget Pottery Delivery Tickets Minutes Roadmap Insurance Holiday Newsletter Workshop Café")
	endings  = []string{"update", "for next week", "and what comes next", "reminder", "notes", "question", "confirmed"}
	firms    = strings.Fields("Alder Birch Cedar Dune Ember Fjord Grove Heath Inlet Juniper Kelp Larch Marsh Nettle Osier Pine")
	desks    = strings.Fields("Billing Support News Office Orders Travel Events Team")
	openings = []string{"Here is where we stand.", "A short note before the weekend.", "As promised, the details.", "Thanks for your patience."}
)

type letter struct {
	from, to             netmail.Address
	subject, body, extra string
	at                   time.Time
	unread               bool
}

func (l letter) write(g mac.Generator, mailbox, name string) error {
	if !l.unread {
		l.extra = "Status: RO\n" + l.extra
	}
	if !strings.Contains(l.extra, "Content-Type") {
		l.extra += "Content-Type: text/plain; charset=utf-8\n"
	}
	return g.Write(fmt.Sprintf("mail/iCloud/%s/%s.eml", mailbox, name), fmt.Sprintf("From: %s\nTo: %s\nSubject: %s\nDate: %s\nMessage-ID: <%s@example.com>\nMIME-Version: 1.0\n%s\n%s\n",
		l.from.String(), l.to.String(), mime.QEncoding.Encode("utf-8", l.subject), l.at.Format(time.RFC1123Z), name, l.extra, l.body))
}

func addressOf(p mac.Person) netmail.Address {
	return netmail.Address{Name: p.First + " " + p.Last, Address: p.Address}
}

// Generate invents the app's part of a world. Nothing is dated after the start of today.
func Generate(g mac.Generator) error {
	span, share := 60*day, 2*len(mac.People)
	folders := []string{"Sent Messages", "Archive", "Receipts", "Projects/Regatta"}
	if g.Large {
		span = 5 * 365 * day
		share = rareShare
		for len(folders) < 20 {
			folders = append(folders, "Projects/"+firms[len(folders)-4])
		}
	}
	err := fill(g, "INBOX", "inbox", g.Count(60, 50000), span, share)
	for i, folder := range folders {
		folderShare := share
		if g.Large {
			folderShare = 0
		}
		err = errors.Join(err, fill(g, folder, fmt.Sprintf("filed%d", i), g.Count(10, 500), span, folderShare))
	}
	if g.Large {
		return err
	}
	return errors.Join(err, conversation(g))
}

// fill lets each regular take part in one of every share messages, or in none.
func fill(g mac.Generator, mailbox, prefix string, count int, span time.Duration, share int) error {
	for i := range count {
		firm := g.Pick(firms...)
		desk := g.Pick(desks...)
		topic := g.Pick(topics...)
		l := letter{
			from: netmail.Address{Name: firm + " " + desk, Address: strings.ToLower(desk + "@" + firm + ".example")}, to: me,
			subject: topic + " " + g.Pick(endings...),
			body:    fmt.Sprintf("Hello,\n\n%s The reference for the %s is %d.\n\nBest wishes", g.Pick(openings...), strings.ToLower(topic), 10000+g.IntN(90000)),
			at:      g.Today.Add(-13*time.Hour - span/time.Duration(count)*time.Duration(i)),
			unread:  mailbox == "INBOX" && i < 200 && i%5 == 0,
		}
		if share > 0 && i%share < len(mac.People) {
			l.from = addressOf(mac.People[i%share])
		}
		if i%37 == 9 {
			l.extra = "X-Status: F\n"
		}
		if strings.HasPrefix(l.from.Address, "news@") && mailbox != "Sent Messages" {
			l.extra += "List-Unsubscribe: <mailto:leave@" + strings.ToLower(firm) + ".example>\n"
		}
		if mailbox == "Sent Messages" {
			l.from, l.to = l.to, l.from
		}
		if g.Large {
			l.lengthen(prefix, i)
		}
		if err := l.write(g, mailbox, fmt.Sprintf("%s-%d", prefix, i)); err != nil {
			return err
		}
	}
	return nil
}

// conversation is a thread with a quotation, a link and an attachment.
func conversation(g mac.Generator) error {
	ines := addressOf(mac.People[0])
	question := letter{from: ines, to: me, extra: "X-Status: A\n", subject: "Crew for the regatta", body: "Can you sail with us on Saturday?\n\n-- \nInes", at: g.Today.Add(-2 * day)}
	answer := letter{
		from: me, to: ines, subject: "Re: Crew for the regatta", at: g.Today.Add(-day), extra: "In-Reply-To: <crew-1@example.com>\nReferences: <crew-1@example.com>\n",
		body: "Gladly. When do we meet?\n\nOn Monday at 12:00, Ines Carvalho wrote:\n> Can you sail with us on Saturday?",
	}
	details := letter{
		from: ines, to: me, subject: "Re: Crew for the regatta", at: g.Today.Add(-12 * time.Hour), unread: true,
		extra: "In-Reply-To: <crew-2@example.com>\nReferences: <crew-1@example.com> <crew-2@example.com>\nContent-Type: multipart/mixed; boundary=part\n",
		body: "--part\nContent-Type: text/html; charset=utf-8\n\n<p>At nine, by the slipway. <a href=\"https://club.example.com/map\">Map</a></p>\n" +
			"--part\nContent-Type: text/plain\nContent-Disposition: attachment; filename=kit.txt\n\nGloves, boots, life jacket\n--part--",
	}
	return errors.Join(question.write(g, "INBOX", "crew-1"), answer.write(g, "Sent Messages", "crew-2"), details.write(g, "INBOX", "crew-3"))
}
