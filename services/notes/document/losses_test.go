package document_test

import (
	"fmt"
	"strings"
	"testing"

	"kairos/services/notes/document"
	"kairos/shared/simtest"
)

func TestMarkdownArrivesAsMeantOrIsNamed(t *testing.T) {
	for name, row := range map[string]struct{ typed, want, loss string }{
		"bullets between numbers": {"1. a\n\n- b\n  - c\n\n2. d", "1. a\n    - b\n        - c\n2. d", ""},
		"bullets after numbers":   {"1. a\n2. b\n- c", "1. a\n2. b\n- c", ""},
		"a label":                 {"**Note:**text", "**Note**:text", ""},
		"Japanese":                {"これは**「重要」**です", "これは「**重要**」です", ""},
		"a break in text":         {"a<br/>b<br>", "a\nb", ""},
		"a break in code":         {"`a<br>b`", "`a<br>b`", ""},
		"entities":                {"a &amp; b&nbsp;c", "a & b c", ""},
		"closing hashes":          {"## C# ##", "## C#", ""},
		"an underlined title":     {"Plan\n====", "# Plan", ""},
		"prices":                  {"$5 or $6", "$5 or $6", ""},
		"a spaced divider":        {"a\n* * *\nb", "a\n---\nb", ""},
		"code under an item":      {"- a\n  ```sh\n  ls\n    -l\n  ```", "- a\n```\nls\n  -l\n```", ""},
		"a quote in a quote":      {"> > a", "> a", "Quotes"},
		"a callout":               {"> [!NOTE]\n> a", "> [!NOTE]\n> a", "Callouts"},
		"tags":                    {"x<sup>2</sup>", `x\<sup>2\</sup>`, "HTML"},
		"an image":                {"![a](https://example.com/a)", "[a](https://example.com/a)", "Images"},
		"a deep heading":          {"#### a", "### a", "third level"},
		"a footnote":              {"a[^1]", "a[^1]", "Footnotes"},
		"a formula":               {"$x^2$", "$x^2$", "Formulas"},
		"numbers around text":     {"1. a\nb\n2. c", "1. a\nb\n2\\. c", "Numbered"},
		"an aligned column":       {"| a |\n| --: |", "| a |\n| --- |", "alignment"},
	} {
		t.Run(name, func(t *testing.T) {
			losses, err := document.Losses(row.typed)
			named := strings.Join(losses, " ")
			if err != nil || !strings.Contains(named, row.loss) || (named == "") != (row.loss == "") {
				t.Errorf("the losses are %q, %v", named, err)
			}
			if got := document.FromMarkdown(row.typed).Markdown(); got != row.want {
				t.Errorf("gave %q, want %q", got, row.want)
			}
		})
	}
}

func TestTextThatLooksLikeADividerStaysText(t *testing.T) {
	for _, html := range []string{"<div>- - -</div>", "<div>_ _ _</div>", "<div>* * *</div>", `<ul class="Apple-dash-list"><li>- -</li></ul>`, "<ul><li>* *</li></ul>"} {
		if note := read(t, html, false); !note.SurvivesMarkdown() {
			t.Errorf("%s does not survive as %q", html, note.Markdown())
		}
	}
}

var awkward = []string{"[a](", "[", "*a _b ", "`", "` ``", "<a ", "~~a ", "|", "1. a\n- b\n", "![[]()", `\*`, "$a"}

func TestWhatIsPastALimitIsRefusedAndStillReadable(t *testing.T) {
	dense := strings.Repeat("[a](", 24_000)
	wide := strings.Repeat("|a", 400) + "\n|-|\n" + strings.Repeat("|b\n", 400)
	for _, markdown := range []string{dense, wide} {
		if _, err := document.Losses(markdown); err == nil {
			t.Errorf("%.20s is accepted", markdown)
		}
	}
	if _, err := document.Losses("```\n" + dense + "\n```"); err != nil {
		t.Errorf("code is refused: %v", err)
	}
	if !read(t, "<div>"+dense+"</div>", false).SurvivesMarkdown() {
		t.Error("a note that holds it as text does not survive")
	}
}

func BenchmarkLinearAwkwardMarkdown(b *testing.B) {
	for _, piece := range awkward {
		b.Run(fmt.Sprintf("%q", piece), func(b *testing.B) {
			simtest.Linear(b, func(n int) func() {
				markdown := strings.Repeat(piece, 25*n/len(piece))
				return func() { document.FromMarkdown(markdown).Markdown() }
			})
		})
	}
}

func BenchmarkLinearFromHTML(b *testing.B) {
	simtest.Linear(b, func(n int) func() {
		body := strings.Repeat("<div><b>One</b> two</div><ul><li>a</li></ul><table><tr><td>1</td><td>2</td></tr></table>", n/4)
		return func() {
			if _, err := document.FromHTML(document.StandardHTML(body, false)); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func TestPlainTextWithVeryManyBrackets(t *testing.T) {
	for name, text := range map[string]string{
		"alone":          strings.Repeat("[1, 2], ", 600) + "end",
		"with one tilde": strings.Repeat("[1, 2], ", 600) + "~/data",
	} {
		t.Run(name, func(t *testing.T) {
			markdown := read(t, "<div>"+text+"</div>", false).Markdown()
			if got := document.FromMarkdown(markdown)[0].Spans.String(); got != text {
				t.Errorf("it reads back with the end %q", got[len(got)-20:])
			}
		})
	}
}
