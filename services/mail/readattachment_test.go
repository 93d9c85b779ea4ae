package mail_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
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
