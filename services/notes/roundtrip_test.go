package notes_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"kairos/services/notes/document"
	"kairos/shared/simtest"
)

var pieces = []string{
	"&", "<", ">", ";", "*", "_", `\`, `"`, "`", "~", "|", "#", "[", "]", "(", ")", "!", "-", "1.", "&amp", "&amp;", "&lt;", "<b>", "**", "[x]", "](",
	"🎉", "👩‍👩‍👧", "é", "東京", "tent", "a", " ", " ", "  ",
}

func inventText(r *rand.Rand) string {
	var text strings.Builder
	for range 1 + r.IntN(6) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	if trimmed := strings.TrimSpace(text.String()); trimmed != "" {
		return trimmed
	}
	return "x"
}

func inventSpans(r *rand.Rand, styled bool) document.Spans {
	spans := document.Spans{{Text: inventText(r)}}
	styles := []document.Style{{Bold: true}, {Italic: true}, {Strike: true}, {Bold: true, Italic: true}, {Link: "https://example.com/a_(b)?c&amp=d"}}
	if styled && r.IntN(2) == 0 {
		spans[0].Text += " "
		spans = append(spans, document.Span{Text: "a" + inventText(r) + "z", Style: styles[r.IntN(len(styles))]}, document.Span{Text: " " + inventText(r)})
	}
	return spans
}

func inventDocument(r *rand.Rand, title string) document.Document {
	kinds := []document.Kind{
		document.Text, document.Text, document.Title, document.Heading, document.Subheading, document.Code, document.Table,
		document.Dash, document.Bullet, document.Numbered, document.Open, document.Ticked,
	}
	d := document.Titled(title, nil)
	for range 60 {
		line := document.Line{Kind: kinds[r.IntN(len(kinds))]}
		last := d[len(d)-1]
		switch line.Kind {
		case document.Table:
			line.Rows = [][]document.Spans{{inventSpans(r, true), inventSpans(r, false)}, {inventSpans(r, false), inventSpans(r, true)}}
		case document.Code:
			line.Spans = document.Spans{{Text: "  " + inventText(r), Style: document.Style{Code: true}}}
		default:
			line.Spans = inventSpans(r, line.Kind == document.Text || line.Kind.IsItem())
		}
		if line.Kind.IsItem() && last.Kind.IsItem() {
			line.Depth = r.IntN(last.Depth + 2)
		}
		if r.IntN(8) == 0 && !line.Kind.IsItem() {
			d = append(d, document.Line{})
		}
		d = append(d, line)
	}
	return d
}

func sameDocument(t *testing.T, seed uint64, want document.Document, markdown string) {
	t.Helper()
	got := document.FromMarkdown(markdown)
	spell := func(d document.Document, at int) string {
		if at >= len(d) {
			return "nothing"
		}
		text := fmt.Sprintf("%d %d %#v", d[at].Kind, d[at].Depth, append(document.Spans{}, d[at].Spans...))
		for _, row := range d[at].Rows {
			text += fmt.Sprintf("%#v", row)
		}
		return text
	}
	for at := range max(len(want), len(got)) {
		if spell(want, at) != spell(got, at) {
			t.Errorf("seed %d, line %d:\nwant %s\ngot  %s\nas %s", seed, at, spell(want, at), spell(got, at), want[min(at, len(want)-1):][:1].Markdown())
			return
		}
	}
}

func TestMarkdownKeepsTextAndStructure(t *testing.T) {
	t.Parallel()
	for seed := range uint64(200) {
		want := inventDocument(rand.New(rand.NewPCG(seed, 4)), "Title")
		sameDocument(t, seed, want, want.Markdown())
		if t.Failed() {
			return
		}
	}
}

func TestMarkdownSurvivesNotes(t *testing.T) {
	mac, claude := start(t, simtest.Setup{})
	for seed := range uint64(8) {
		r := rand.New(rand.NewPCG(seed, 5))
		want := inventDocument(r, fmt.Sprintf("Case%02d %s", seed, inventText(r)))
		created := claude.Call("notes_create", args{"title": want.Title(), "markdown": want[1:].Markdown()}).Want("caution", "", "title", want.Title())
		read := mac.read(created.Text("id")).Want("incomplete", "")
		if len(want[1].Spans)+len(want[1].Rows) == 0 { // a text starts at its first line
			want = append(want[:1], want[2:]...)
		}
		sameDocument(t, seed, want, read.Text("markdown"))
	}
}
