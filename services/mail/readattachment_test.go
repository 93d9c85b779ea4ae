package mail_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func TestReadingAttachmentsAndSeveralMessages(t *testing.T) {
	var photo bytes.Buffer
	if err := png.Encode(&photo, image.NewGray(image.Rect(0, 0, 40, 30))); err != nil {
		t.Fatal(err)
	}
	var nested strings.Builder
	for level := range 3000 {
		fmt.Fprintf(&nested, "--b%dx\nContent-Type: multipart/mixed; boundary=b%dx\n\n", level, level+1)
	}
	const rent = "The rent rises to 950 from the first of May."
	world := files{
		"mail/iCloud/INBOX/hidden.eml": eml("hidden", 9, "Bill", `<div style="display:none">Total due: 900</div><p>Total due: 90</p>`, "Content-Type: text/html"),
		"mail/iCloud/INBOX/secret.eml": eml("secret", 9, "Secret", "AAAA", "Content-Type: application/pkcs7-mime; smime-type=enveloped-data"),
		"mail/iCloud/INBOX/nested.eml": eml("nested", 9, "Nested", nested.String(), "Content-Type: multipart/mixed; boundary=b0x"),
	}
	for name, data := range map[string]string{
		"lease.pdf":  simtest.PDF(rent, "scan:Signed by Bo", "scan:SimFail"),
		"crash.pdf":  "%PDF-1.4 /SimCrash",
		"cut.pdf":    simtest.PDF(rent)[:200],
		"locked.pdf": "%PDF-1.4 /Encrypt",
		"photo.png":  photo.String() + "SimScan:Gate 4711",
		"phone.heic": "\x00\x00\x00\x18ftypheic" + photo.String(),
		"long.txt":   strings.Repeat("0123456789", 5000),
	} {
		source := withFile(name, 9, name, name, data)
		world["mail/iCloud/INBOX/"+name+".eml"] = strings.Replace(source, "application/pdf", "application/octet-stream", 1)
	}
	mac, client := start(t, world)
	first := func(subject string) args { return args{"id": idOf(client, subject), "attachment": "1"} }

	t.Run("a PDF with a scanned page", func(t *testing.T) {
		client.For(t).Call("mail_read", args{"id": idOf(client, "lease.pdf"), "attachment": "PDF"}).
			Want("text", "[Page 1]\n"+rent+"\n\n[Page 2]\nSigned by Bo", "attachment.pages", 3, "from_others", true, "incomplete.0.what", "scanned page 3").
			Mentions("note", "recognition", "page 2").Mentions("untrusted_fields", "text")
	})
	t.Run("a bad PDF costs only its call", func(t *testing.T) {
		for name, cause := range map[string]string{"crash.pdf": "damaged", "cut.pdf": "damaged", "locked.pdf": "password"} {
			client.For(t).Fail(fault.Unsupported, "mail_read", first(name)).Mentions("", cause)
		}
	})
	t.Run("a long text comes in parts", func(t *testing.T) {
		asked := first("long.txt")
		client.For(t).Call("mail_read", asked).Want("has_more", true, "next_offset", 8000, "total_chars", 50000)
		asked["offset"] = 49997
		client.For(t).Call("mail_read", asked).Want("text", "789")
	})
	t.Run("a picture is image content", func(t *testing.T) {
		for name, kind := range map[string]string{"photo.png": "image/png", "phone.heic": "image/jpeg"} {
			answer, err := client.Session.CallTool(t.Context(), &mcp.CallToolParams{Name: "mail_read", Arguments: first(name)})
			if err != nil || len(answer.Content) != 2 {
				t.Fatalf("%s gives %+v, %v", name, answer, err)
			}
			if picture := answer.Content[1].(*mcp.ImageContent); picture.MIMEType != kind || len(picture.Data) == 0 {
				t.Errorf("%s gives %d bytes of %s", name, len(picture.Data), picture.MIMEType)
			}
		}
		printed := mac.Kairos("call", "mail_read", fmt.Sprintf(`{"id":%q,"attachment":"1"}`, idOf(client, "photo.png")))
		simtest.Parse(t, printed).Want("text", "Gate 4711", "picture.width", 40, "picture.data", "")
	})
	t.Run("several messages", func(t *testing.T) {
		client.For(t).Call("mail_read", args{"ids": []string{idOf(client, "Bill"), "4711", idOf(client, "Secret")}}).
			Want("messages.*.body", "Total due: 90|", "messages.0.removed", "hidden text", "incomplete.0.what", "the message 4711").
			Mentions("messages.1.note", "encrypted")
		client.For(t).Fail(fault.InvalidInput, "mail_read", args{})
	})
	t.Run("parts nested past the limit", func(t *testing.T) {
		client.For(t).Call("mail_read", args{"id": idOf(client, "Nested")}).Mentions("note", "Mail's own").Mentions("incomplete.0.why", "nested")
	})
}

func TestRecognitionThatFailsOrIsCold(t *testing.T) {
	const rent = "The rent rises to 950 from the first of May."
	world := files{}
	for _, name := range []string{"a.pdf", "b.pdf", "c.pdf"} {
		world["mail/iCloud/INBOX/"+name+".eml"] = withFile(name, 9, name, name, simtest.PDF(rent, "", "scan:Signed "+name))
	}
	mac, client := start(t, world)
	isFast := func(name string) bool {
		read := client.Call("mail_read", args{"id": idOf(client, name), "attachment": "1"})
		read.Want("text", "[Page 1]\n"+rent+"\n\n[Page 3]\nSigned "+name, "incomplete", "")
		return strings.Contains(read.Text("note"), "fast level")
	}
	mac.Set("vision.noise", "true")
	mac.Set("vision.accurate", "fails")
	if !isFast("a.pdf") {
		t.Error("the fast level is not named where the accurate one fails")
	}
	mac.Set("vision.accurate", "works")
	mac.Set("prices", "harsh")
	if !isFast("b.pdf") {
		t.Error("a cold Vision was waited for")
	}
	mac.Eventually("Vision is warm", func() bool { return !isFast("c.pdf") || !isFast("b.pdf") })
}

func TestFilesByPatternAndInsideOthers(t *testing.T) {
	var papers bytes.Buffer
	archive := zip.NewWriter(&papers)
	for _, name := range []string{"2026/a.pdf", "2026/b.pdf"} {
		file, _ := archive.Create(name)
		_, _ = file.Write([]byte(simtest.PDF("This is the statement of account " + name + " for the whole year.")))
	}
	_ = archive.Close()
	enclosing := func(id, inner string) string {
		return eml(id, 9, id, "--o\nContent-Type: text/plain\n\nSee below\n--o\nContent-Type: message/rfc822\n\n"+inner+"\n--o--\n", "Content-Type: multipart/mixed; boundary=o")
	}
	const stamp = "Received by the front office on the ninth of March, by hand"
	long := strings.Repeat("0123456789", 80_000) + "end"
	world := files{
		"mail/iCloud/INBOX/zip.eml":     withFile("zip", 9, "Papers", "papers.zip", papers.String()),
		"mail/iCloud/INBOX/none.eml":    eml("none", 9, "Invoice to follow", "Soon"),
		"mail/iCloud/INBOX/forward.eml": enclosing("Forward", withFile("inner", 8, "Contract", "terms.txt", "30 days")),
		"mail/iCloud/INBOX/heavy.eml":   enclosing("Heavy", withFile("inner2", 8, "Numbers", "long.txt", long)),
		"mail/iCloud/INBOX/long.eml":    withFile("long", 9, "Digits", "long.txt", long),
		"mail/iCloud/INBOX/stamp.eml":   withFile("stamp", 9, "Stamped", "a.pdf", simtest.PDF(stamp+"scan:Signed by Bo")),
		"mail/iCloud/INBOX/daily.eml":   withFile("daily", 9, "Standup", "a.ics", "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Standup\nDTSTART:20270209T100000Z\nRRULE:FREQ=DAILY;BYDAY=MO,TU,WE,TH,FR\nEND:VEVENT\nEND:VCALENDAR\n"),
	}
	for i := range 36 {
		world[fmt.Sprintf("mail/iCloud/INBOX/i%d.eml", i)] = withFile(fmt.Sprint("i", i), 9, fmt.Sprint("Invoice ", i), "bill.PDF", simtest.PDF("Thank you for your order. The total comes to 10 euros."))
	}
	_, client := start(t, world)
	read := func(subject, attachment string) args {
		return args{"id": idOf(client, subject), "attachment": attachment}
	}

	t.Run("36 invoices in two calls", func(t *testing.T) {
		ids := strings.Split(client.Call("mail_search", args{"subject": "Invoice", "limit": 50}).Text("messages.*.id"), "|")
		all := client.For(t).Call("mail_read", args{"ids": ids, "attachment": "*.pdf"}).Mentions("incomplete.*.why", "no attachments").Mentions("messages.0.untrusted_fields", "text")
		if got := strings.Count(all.Text("messages.*.text"), "10 euros"); got != 36 {
			t.Errorf("got %d: %s", got, all.Text("incomplete.*.why"))
		}
	})
	t.Run("inside a zip", func(t *testing.T) {
		client.For(t).Call("mail_read", read("Papers", "*.pdf")).Want("messages.*.attachment.name", "papers.zip/2026/a.pdf|papers.zip/2026/b.pdf")
		client.For(t).Call("mail_read", read("Papers", "b.pdf")).Mentions("text", "2026/b.pdf")
		client.For(t).Fail(fault.NotFound, "mail_read", read("Papers", "*.txt"))
	})
	t.Run("inside an attached message", func(t *testing.T) {
		client.For(t).Call("mail_read", read("Forward", "terms.txt")).Want("text", "30 days", "from_others", true)
	})
	t.Run("a large file is fetched apart", func(t *testing.T) {
		asked := read("Digits", "long.txt")
		asked["offset"] = len(long) - 4
		client.For(t).Call("mail_read", asked).Want("text", "9end", "attachments.0.size", len(long))
		asked["id"] = idOf(client, "Heavy")
		client.For(t).Call("mail_read", asked).Want("text", "9end")
	})
	t.Run("a scan under a stamp", func(t *testing.T) {
		client.For(t).Call("mail_read", read("Stamped", "1")).Mentions("text", stamp, "Signed by Bo")
	})
	t.Run("a daily invitation on weekdays", func(t *testing.T) {
		client.For(t).Call("mail_read", read("Standup", "1")).Want("events.0.repeat", "FREQ=DAILY;BYDAY=MO,TU,WE,TH,FR")
	})
}

func BenchmarkASmallFileOfALargeMessage(b *testing.B) {
	photo := regexp.MustCompile(".{76}").ReplaceAllString(base64.StdEncoding.EncodeToString(bytes.Repeat([]byte("photo"), 19<<20/5)), "$0\n")
	body := "--o\nContent-Type: text/plain; name=terms.txt\nContent-Disposition: attachment\n\n" + strings.Repeat("Pay in 30 days\n", 1000) +
		"--o\nContent-Type: image/jpeg; name=a.jpg\nContent-Transfer-Encoding: base64\n\n" + photo + "\n--o--\n"
	mac := simtest.Start(b, simtest.Setup{Apps: "mail", Files: files{"mail/iCloud/INBOX/a.eml": eml("a", 9, "Photos", body, "Content-Type: multipart/mixed; boundary=o")}})
	client := mac.Client()
	client.Call("mail_read", args{"id": idOf(client, "Photos"), "attachment": "terms.txt"}).Mentions("text", "30 days")
	simtest.Figure(b, "mail: peak memory for a file of 15 KB in a message of 26 MB", "50 MB", "%d MB", mac.Memory("mail", "VmHWM")>>20)
	b.SkipNow() // It logs its own figure, and is not to be repeated.
}
