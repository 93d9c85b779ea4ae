package document_test

import (
	"strings"
	"testing"

	"kairos/services/notes/document"
)

var bodies = map[string]string{
	"<ol><li>Mix<br>then rest<br></li><li>Bake</li></ol>":                                      "1. Mix<br>then rest\n2. Bake",
	"<div>one\u2028two</div>":                                                                  "one\ntwo",
	`<ol><li><a href="https://example.com/">X</a></li><li>[x] y</li></ol>`:                     "1. [X](https://example.com/)\n2. \\[x] y",
	`<div><a href="https://example.com/">[1]: a</a></div>`:                                     `[\[1\]: a](https://example.com/)`,
	`<div><tt><a href="https://example.com/x">a</a></tt></div>`:                                "[`a`](https://example.com/x)",
	"<div>\na\n<b>b</b>\n<i>c</i>\n</div>":                                                     "a **b** *c*",
	"<div>a&ampb &quot; &ltb&gt &amplt;</div>":                                                 `a&b "; \<b> \&lt;`,
	"<div><b><h2>T</h2></b></div>\n<div><br></div>\n<div>x<br></div>":                          "## T\n\nx",
	`<div><b><span style="font-size: 21px">T</span></b></div>`:                                 "# T",
	"<ol>\n<li>a</li>\n<ul class=\"Apple-dash-list\">\n<li>b</li>\n</ul>\n<li>c</li>\n</ol>\n": "1. a\n    - b\n2. c",
	"<div><tt>  a</tt></div>\n<div><tt><br></tt></div>\n<div><tt>```</tt></div>":               "````\n  a\n\n```\n````",
	`<div>run <font face=".AppleSystemUIFontMonospaced-Regular">a*b</font></div>`:              "run `a*b`",
	"<div><b>Note: </b>a<b>b.</b>c</div>":                                                      "**Note**: a**b**.c",
	"<div><u>https://example.com/a_b</u></div>":                                                "[https://example.com/a_b](https://example.com/a_b)",
	"<div>- a</div><div>1. b</div><div># c</div><div>snake_case #tag</div>":                    "\\- a\n1\\. b\n\\# c\nsnake_case #tag",
	"<table><tr><td><div>a</div><div>b|</div></td></tr><tr><td>c</td><td>d</td></tr></table>":  "| a<br>b\\| |  |\n| --- | --- |\n| c | d |",
}

func read(t *testing.T, body string, fromMail bool) document.Document {
	t.Helper()
	d, err := document.FromHTML(document.StandardHTML(body, fromMail))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestHTMLBecomesMarkdown(t *testing.T) {
	for body, want := range bodies {
		if got := read(t, body, false).MarkdownToRead(); got != want {
			t.Errorf("%s\ngave %q\nwant %q", body, got, want)
		}
	}
	if got := read(t, "<html><head><title>x</title></head><body>a &amp; b<p>c&nbsp;d</p></body></html>", true).Markdown(); got != "a & b\nc d" {
		t.Errorf("a mail account's note gave %q", got)
	}
}

func TestWhatARebuildWouldLose(t *testing.T) {
	const small = `<div><span style="font-size: 11px">a</span></div>`
	for body, want := range map[string]string{
		`<div><font color="#FF0505">a</font></div>`:                                   "colours",
		`<table><tr><td style="border-color: #ccc"><span style="color: red">a</span>`: "colours",
		`<table><tr><td style="border-color: #ccc"><div>a</div>`:                      "",
		`<div><span style="font-size: 30px">a</span></div>`:                           "sizes",
		small + small:                                         "",
		small + "<div>b</div>":                                "sizes",
		`<div><font face="Papyrus">a</font></div>`:            "fonts",
		`<div><font face=".AppleColorEmojiUI">🙂</font></div>`: "",
		"<div>10\u00A0€</div>":                                "non-breaking spaces",
		"<div>a\u00A0\u00A0b</div>":                           "",
		"<ol><li>a<br>b</li></ol>":                            "line breaks within list items or table cells",
		"<div>a <tt>b</tt> c<sup>2</sup></div>":               "monospaced text within a line|styles that Markdown lacks",
		`<div><b><h2>T</h2></b><font face=".AppleSystemUIFont"><span style="font-size: 13px"><h2><br></h2></span></font></div>`: "",
	} {
		t.Run(body, func(t *testing.T) {
			if got := strings.Join(read(t, "<div><h1>Title</h1></div>"+body, false).Unkept(), "|"); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestMarkdownAsPeopleTypeIt(t *testing.T) {
	for typed, want := range map[string]string{
		"\uFEFF\r\nMilk\r\nEggs  \r\n":      "Milk\nEggs",
		"* [X] a\n  + b\n\t\t- [ ] c\ntext": "- [x] a\n    - b\n        - [ ] c\ntext",
		"- [ ] Tent\n\n\n    - [x] Pegs":    "- [ ] Tent\n    - [x] Pegs",
		"1) a\n\n2) b":                      "1. a\n2. b",
		"10~12, 14~16 ~~gone~~":             `10\~12, 14\~16 ~~gone~~`,
		"2026. A good year":                 `2026\. A good year`,
		"a | b\n--|:-:\n1 | 2":              "| a | b |\n| --- | --- |\n| 1 | 2 |",
		"#### __Deep__\n~~~go\n*x*":         "### **Deep**\n```\n*x*\n```",
	} {
		if got := document.FromMarkdown(typed).Markdown(); got != want {
			t.Errorf("%q\ngave %q\nwant %q", typed, got, want)
		}
	}
}

func TestTicksArePairedOnlyWhenTheyLineUp(t *testing.T) {
	d := read(t, `<ul class="Apple-dash-list"><li>a</li><li>b</li></ul>`, false)
	if ticked, ok := d.WithTicks("T\n\t⁃\ta\n\t✓\tb"); !d.NeedsTicks() || !ok || ticked.Markdown() != "- a\n- [x] b" {
		t.Errorf("%v: %s", ok, ticked.Markdown())
	}
	for body, needs := range map[string]bool{"<ol><li>a<br>b</li><li>c</li></ol>": true, "<ol><li>a</li></ol><div>b</div><ol><li>c</li></ol>": false} {
		if read(t, body, false).NeedsTicks() != needs {
			t.Errorf("%s: needs ticks is not %v", body, needs)
		}
	}
	for _, body := range []string{"\t⁃\ta", "\t⁃\ta\n\t✓\tc", "\t⁃\ta\n\t✓\tb\n\t◦\tc", "\t⁃\ta\n\t?\tb"} {
		if _, ok := d.WithTicks(body); ok {
			t.Errorf("%q lined up", body)
		}
	}
}

// FuzzFromHTML holds that whatever is read keeps its text and addresses on the way through Markdown.
func FuzzFromHTML(f *testing.F) {
	for body := range bodies {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		d, err := document.FromHTML(document.StandardHTML(body, false))
		if err != nil {
			// Refusing a body loses no text. TestHTMLBecomesMarkdown holds that the seeds are read.
			return
		}
		if _, err := document.Losses(d.Markdown()); err != nil && strings.Contains(body, "<") {
			return // A styled line past the limit of marks is refused. Text without tags must survive.
		}
		if d.Count(document.Image) == 0 && !d.SurvivesMarkdown() {
			t.Errorf("%q reads back as %q, not %q", d.Markdown(), document.FromMarkdown(d.Markdown()).Gist(), d.Gist())
		}
	})
}

// FuzzFromMarkdown holds that what Kairos sends to Notes, by shortcut or by script, has the text
// that it then expects to read back.
func FuzzFromMarkdown(f *testing.F) {
	for _, markdown := range bodies {
		f.Add(markdown)
	}
	f.Fuzz(func(t *testing.T, markdown string) {
		d := document.FromMarkdown(markdown)
		if again := document.FromMarkdown(d.Markdown()); again.Gist() != d.Gist() || again.Ticks() != d.Ticks() {
			t.Errorf("%q reads back as %q, not %q", d.Markdown(), again.Gist(), d.Gist())
		}
		plain, _ := d.ForScript()
		if again, err := document.FromHTML(plain.HTML()); err == nil && again.Gist() != plain.Gist() {
			t.Errorf("%q reads back as %q, not %q", plain.HTML(), again.Gist(), plain.Gist())
		}
	})
}
