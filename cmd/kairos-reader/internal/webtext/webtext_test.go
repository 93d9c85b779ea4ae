package webtext_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"kairos/cmd/kairos-reader/internal/webtext"
	"kairos/shared/simtest"
)

var pages = map[string]struct {
	markup, want string
	hides        bool
}{
	"links":                     {`<div>A&nbsp;<b>b</b>c <a href="https://example.com/">example.com</a></div><ul><li><a href="https://example.com/x">Join</a><li><a href="javascript:x()">No</a></ul>`, "A bc example.com\n- Join (https://example.com/x)\n- No", false},
	"a quotation":               {`<div>The clause reads:</div><blockquote>Rent is due<br>on the 3rd.</blockquote>`, "The clause reads:\n> Rent is due\n> on the 3rd.", false},
	"cents":                     {`$12<sup>99</sup> H<sub>2</sub>O<sup></sup>`, "$12^(99) H_(2)O", false},
	"struck text":               {`<s>40</s> 30 <span style="text-decoration: line-through">Friday</span>`, "~~40~~ 30 ~~Friday~~", false},
	"empty cells":               {`<table><tr><th>Paid<th>Owes<tr><td><td>40<tr><td><p>40</p><td></table>`, "| Paid | Owes |\n| | 40 |\n| 40 | |", false},
	"spans":                     {`<table><tr><td rowspan=2>Bo<td>1<td>2<tr><td>3<td>4<tr><td colspan=2>Sum<td>6</table>`, "| Bo | 1 | 2 |\n| | 3 | 4 |\n| Sum | | 6 |", false},
	"a layout":                  {`<table><tr><td><table><tr><td>One</table><td>Two</table>`, "One\n\nTwo", false},
	"a table in a cell":         {`<table><tr><th>For<th>Paid<th>Owes<tr><td><table><tr><td>Rent</table><td><td>40</table>`, "| For | Paid | Owes |\n| Rent | | 40 |", false},
	"blocks by style":           {`1<span style="display:block">2</span><div style="display:flex"><span>3</span><span>4</span></div>`, "1\n2\n3\n4", false},
	"another tag's class":       {`<style>p.x{display:none}</style><p class=x>900</p><div class=x>90</div>`, "90", true},
	"a shaped box":              {`<div style="height:0;padding-bottom:56%;overflow:hidden">90</div>`, "90", false},
	"numbers":                   {`<ol start=3><li>Oak<ol type=a><li>leaf</ol><li><p>Ash</ol>`, "3. Oak\n  a. leaf\n4. Ash", false},
	"a form":                    {`<input type=checkbox checked>Vegan <input type=checkbox>Fish`, "[x] Vegan [ ] Fish", false},
	"display":                   {`<div style="display:none">Total due: 900</div><p>Total due: 90</p>`, "Total due: 90", true},
	"a class":                   {`<style>.x{display:none !important}</style><div class="x y">900</div>90`, "90", true},
	"a brace in a string":       {`<style>.a{content:"}"} p,.Big{DISPLAY:None}</style><div class=Big>900</div>90`, "90", true},
	"a semicolon in an address": {`<div style="background:url('a;display:none;b')">90</div>`, "90", false},
	"white on white":            {`<div style="background:#FFF"><font color=white>900</font>90</div>`, "90", true},
	"no size":                   {`<div style="font-size:0">900<div style="font-size:14px">90</div></div>`, "90", true},
	"hidden on phones":          {`<style>@media (max-width:600px){.x{display:none}}</style><div class=x>90</div>`, "90", false},
	"shown on a desktop":        {`<style>.x{display:none} @media (min-width:600px){.x{display:block}}</style><div class=x>90</div>`, "90", false},
	"white on a picture":        {`<div style="background:#fff"><div style="background:url(a.png);color:#fff">90</div></div>`, "90", false},
}

func TestHTMLKeepsItsMeaning(t *testing.T) {
	for name, page := range pages {
		t.Run(name, func(t *testing.T) {
			text, err := webtext.Convert(page.markup)
			if err != nil || text.Visible != page.want || strings.Contains(text.WithHidden, "900") != page.hides {
				t.Errorf("got %+v, %v; want %q", text, err, page.want)
			}
		})
	}
}

func FuzzConvert(f *testing.F) {
	for _, page := range pages {
		f.Add(page.markup)
	}
	f.Fuzz(func(t *testing.T, markup string) {
		if text, _ := webtext.Convert(markup); !utf8.ValidString(text.Visible) {
			t.Errorf("%q gives %q", markup, text.Visible)
		}
	})
}

func BenchmarkLinearConvert(b *testing.B) {
	for _, name := range []string{"links", "spans", "numbers", "a class"} {
		b.Run(name, func(b *testing.B) {
			simtest.Linear(b, func(n int) func() {
				markup := strings.Repeat(pages[name].markup, n)
				return func() { _, _ = webtext.Convert(markup) }
			})
		})
	}
}
