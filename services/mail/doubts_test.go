package mail_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

var doubts = []struct {
	key    string
	values []string
}{
	{"mail.columns", []string{"normal", "slow"}},
	{"mail.paths", []string{"shown", "hidden"}},
	{"mail.by-id", []string{"anywhere", "mailbox"}},
	{"mail.move", []string{"leftover", "clean", "ignored"}},
	{"mail.gmail-move", []string{"ignored", "labels", "works"}},
	{"mail.labels", []string{"by-name", "listed"}},
	{"mail.reply-body", []string{"late", "never", "at-once", "throws"}},
	{"mail.forward-body", []string{"drops", "keeps"}},
	{"mail.forward-files", []string{"visible", "hidden"}},
	{"mail.outgoing", []string{"own", "other"}},
	{"mail.outbox-name", []string{"path", "translated"}},
	{"mail.attachment-save", []string{"works", "fails"}},
}

// In four rounds each doubt takes each of its values. KAIROS_MAIL_ROUNDS adds random combinations.
func TestEverydayMailUnderTheDoubts(t *testing.T) {
	mac, claude := start(t, files{"world.json": `{"mail": {"accounts": {"iCloud": {"mailboxes": ["Home/Kept"]},
		"Gmail": {"gmail": true, "addresses": ["me@gmail.example"], "mailboxes": ["[Gmail]/All Mail", "Home/Kept"]}}}}`})
	more, _ := strconv.Atoi(os.Getenv("KAIROS_MAIL_ROUNDS"))
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 4 + more {
		chosen := map[string]string{}
		for _, doubt := range doubts {
			at := round
			if round >= 4 {
				at = random.IntN(12)
			}
			chosen[doubt.key] = doubt.values[at%len(doubt.values)]
			mac.Set(doubt.key, chosen[doubt.key])
		}
		account := []string{"iCloud", "Gmail"}[(round+round/2)%2]
		subject := fmt.Sprintf("Plan %d!", round)
		mac.Add(files{fmt.Sprintf("mail/%s/INBOX/%d.eml", account, round): withFile(fmt.Sprint(round), 9, subject, "Übersicht.pdf", "%PDF\x00")})
		mac.Set("clock", "+1h")
		t.Run(fmt.Sprint(account, chosen), func(t *testing.T) {
			day := mailDay{mac, claude.For(t), chosen, account, subject, idOf(claude.For(t), subject)}
			day.readAndWrite()
			day.file()
		})
	}
	mac.Dump().Want("mail.windows", "")
}

type mailDay struct {
	mac                  *simtest.Mac
	claude               *simtest.Client
	chosen               map[string]string
	account, subject, id string
}

func (d mailDay) readAndWrite() {
	claude := d.claude
	missing := map[string]string{"never": "body", "throws": "body"}[d.chosen["mail.reply-body"]]
	claude.Call("mail_read", args{"id": d.id}).Want("body", "See the file.", "mailbox", "INBOX", "incomplete", "")
	wantSaved(d.mac, claude, d.id, "1", "%PDF\x00")
	drafts := []simtest.JSON{
		claude.Call("mail_create_draft", args{"to": "bo@example.net", "subject": "New", "body": "Grüße"}).Want("missing", "", "draft.body", "Grüße", "draft.to", "bo@example.net"),
		claude.Call("mail_create_draft", args{"reply_to_id": d.id, "body": "Yes"}).Want("missing", missing, "draft.account", d.account),
		claude.Call("mail_create_draft", args{"forward_id": d.id, "to": "bo@example.net", "body": "Look"}).Want("missing", missing, "draft.attachments.*.name", "Übersicht.pdf"),
	}
	claude.Call("mail_read", args{"id": d.id, "thread": true}).Want("messages.*.subject", d.subject+"|Re: "+d.subject, "incomplete", "")
	for _, draft := range drafts {
		if d.chosen["mail.move"] == "ignored" {
			claude.TryDo("kairos_undo", undo(draft)).Want("error.code", fault.NotApplied)
		} else {
			claude.Undo(draft)
		}
	}
}

func (d mailDay) file() {
	claude := d.claude
	before := places(d.mac, d.subject)
	claude.Undo(claude.Do("mail_mark", args{"ids": d.id, "color": "green", "read": true}).Want("messages.0.color", "green"))
	inInbox := args{"subject": d.subject, "mailbox": "inbox"}
	for _, to := range []string{"trash", "Home/Kept"} {
		id := claude.Call("mail_search", inInbox).Want("messages.*.flagged", false, "messages.*.unread", true).Text("messages.0.id")
		var moved simtest.JSON
		relabels := ""
		if to == "trash" {
			moved = claude.TryDo("mail_trash", args{"ids": id})
		} else {
			moved = claude.TryDo("mail_move", args{"ids": id, "mailbox": d.account + "/" + to})
			if d.account == "Gmail" {
				relabels = d.chosen["mail.gmail-move"]
			}
		}
		switch {
		case d.chosen["mail.move"] == "ignored" || relabels == "ignored":
			moved.Want("error.code", fault.NotApplied)
		case relabels == "labels":
			moved.Want("failed.#", 1)
			return
		default:
			moved.Want("messages.#", 1, "failed", "")
			claude.Call("mail_search", inInbox).Want("messages.#", 0)
			claude.Fail(fault.NotFound, "mail_read", args{"id": id})
			d.mac.Set("clock", "+1m")
			claude.Undo(moved)
		}
		if now := places(d.mac, d.subject); now != before {
			claude.Errorf("after %s it is in %q, want %q", to, now, before)
		}
	}
}
