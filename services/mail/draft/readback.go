package draft

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"kairos/services/mail/mailbox"
	"kairos/services/mail/message"
	"kairos/services/mail/store"
	"kairos/shared/list"
	"kairos/shared/reader"
	"kairos/shared/storage/files"
	"kairos/shared/text/fold"
	"kairos/shared/text/lazy"
	"kairos/shared/text/rawjson"
)

type savedDraft struct {
	row     *store.Message
	content store.Content
	missing []string
	// hasTwin says that an earlier save of the same window is still in Drafts.
	hasTwin bool
}

// readBack finds the new draft, or nil. The user may be saving drafts too, so it must look like ours.
func (s Drafter) readBack(ctx context.Context, v mailbox.View, d drafting, taken []string) (best *savedDraft, err error) {
	boxes := d.draftBoxes(v)
	listed, err := s.Index.ListNow(ctx, mailbox.IDs(boxes))
	if err != nil {
		return nil, err
	}
	rows, err := s.ReadListed(ctx, listed, boxes, func(box *mailbox.Mailbox, id int) bool {
		return id > d.Highest && !slices.Contains(taken, store.ItemOf(box.ID, id))
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(rows, func(a, b *store.Message) int { return b.ID - a.ID }) // a later save replaces an earlier one
	for _, r := range list.Keep(rows, d.resembles) {
		c, err := s.Content(ctx, r, store.MostFileSourceBytes)
		if err != nil {
			return nil, err
		}
		missing := d.missing(r.Header, c)
		if best == nil || len(missing) < len(best.missing) {
			best = &savedDraft{row: r, content: c, missing: missing}
		}
	}
	return best, nil
}

func (d drafting) resembles(r *store.Message) bool {
	switch {
	case r.Deleted:
		return false
	case d.Original != nil && !d.Forwards && d.Original.MessageID != "":
		return slices.Contains(r.Header.Parents, d.Original.MessageID)
	case d.Original != nil && d.Subject == "":
		return includes(r.Header.To, d.To)
	}
	return comparableText(r.Header.Subject) == comparableText(d.Subject)
}

// comparableText is text without what Mail changes in it: spacing, line ends and quotation marks.
func comparableText(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '>' || r == '\ufffc' {
			return -1
		}
		return r
	}, fold.Text(text))
}

func includes(have, want []message.Address) bool {
	return !slices.ContainsFunc(want, func(w message.Address) bool {
		return !slices.ContainsFunc(have, func(h message.Address) bool { return strings.EqualFold(h.Address, w.Address) })
	})
}

// digest recognises a text without keeping it.
type digest struct {
	Bytes int    `json:"bytes"`
	Hash  string `json:"hash"`
}

func digestOf(text string) digest { return digest{len(text), rawjson.Hash(text)} }

func (d digest) opens(text string) bool {
	return d.Bytes == 0 || d == digestOf(text[:min(d.Bytes, len(text))])
}

var madeUpName = lazy.Regexp(`^attachment-\d+`)

// fileKey is a file's name without the position, which a made-up name has and a draft changes.
func fileKey(name string) string {
	return madeUpName().ReplaceAllString(fold.Text(files.CleanName(name)), "attachment")
}

func countFiles(all []reader.Attachment) map[string]int {
	counts := map[string]int{}
	for _, file := range all {
		counts[fileKey(file.Name)]++
	}
	return counts
}

// spareFiles gives, for each wanted name, the number of files with it less the number wanted, and then a 0.
func spareFiles(have []reader.Attachment, wanted []string) (spare []int) {
	counts := countFiles(have)
	for _, name := range wanted {
		counts[fileKey(name)]--
	}
	for _, name := range wanted {
		spare = append(spare, counts[fileKey(name)])
	}
	return append(spare, 0)
}

func (d drafting) missing(head *message.Head, c store.Content) (missing []string) {
	// The text must open the draft: further down it could be Mail's quotation of the original.
	text := comparableText(c.Text)
	hasBody := strings.HasPrefix(text, comparableText(d.written()))
	for _, check := range []struct {
		name  string
		holds bool
	}{
		{"from", includes(head.From, []message.Address{{Address: d.From}})},
		{"to", includes(head.To, d.To)}, {"cc", includes(head.Cc, d.Cc)}, {"bcc", includes(head.Bcc, d.Bcc)},
		{"subject", d.Subject == "" || comparableText(head.Subject) == comparableText(d.Subject)},
		{"body", hasBody},
		{"quotation", !hasBody || d.Quoted.opens(text)},
		{"signature", d.Signature == nil || strings.Contains(text, comparableText(d.Signature.Content))},
		{"attachments", slices.Min(spareFiles(c.Attachments, d.FileNames)) >= 0},
	} {
		if !check.holds {
			missing = append(missing, check.name)
		}
	}
	return missing
}
