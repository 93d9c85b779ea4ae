package notes

import (
	"encoding/base64"
	"fmt"
	"mime"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// style is a paragraph style.
type style string

const (
	body style = "body"
	// firstLine is a title that was typed, which reads differently from one made of Markdown.
	firstLine  style = "first line"
	title      style = "title"
	heading    style = "heading"
	subheading style = "subheading"
	mono       style = "mono"
	quote      style = "quote"
	dash       style = "dash"
	bullet     style = "bullet"
	numbered   style = "numbered"
	open       style = "open"
	ticked     style = "ticked"
	grid       style = "table"
	embedded   style = "attachment"
)

// markers are those of list items in Shortcuts' Body.
var markers = map[style]string{dash: "⁃", bullet: "•", numbered: ".", open: "◦", ticked: "✓"}

type line struct {
	style style
	depth int
	runs  []run
	table [][][]run
	file  *attachment
}

type run struct {
	text string
	look
}

type look struct {
	bold, italic, underline, strike, code bool
	link, colour                          string
	size                                  int
}

func extend(runs []run, text string, as look) []run {
	if last := len(runs) - 1; last >= 0 && runs[last].look == as {
		runs[last].text += text
		return runs
	}
	return append(runs, run{text, as})
}

func textOf(runs []run) (text string) {
	for _, r := range runs {
		text += r.text
	}
	return text
}

func (l line) text() string { return textOf(l.runs) }

func (n *note) plaintext() string {
	lines := make([]string, 0, len(n.lines)+1)
	for i, l := range n.lines {
		switch {
		case i == 0 && n.app().mac.Switch("notes.plaintext") == "untitled":
		case l.file != nil || l.table != nil:
			lines = append(lines, "\uFFFC")
		default:
			lines = append(lines, l.text())
		}
	}
	return strings.Join(append(lines, ""), "\n")
}

func (n *note) shortcutsBody() string {
	var out []string
	number := 0
	for _, l := range n.lines {
		marker := markers[l.style]
		number++
		if l.style == numbered {
			marker = strconv.Itoa(number) + marker
		} else {
			number = 0
		}
		switch {
		case marker != "":
			out = append(out, "\t"+marker+"\t"+l.text())
		case l.table != nil:
			for _, cell := range slices.Concat(l.table...) {
				out = append(out, textOf(cell))
			}
		default:
			out = append(out, l.text())
		}
	}
	return strings.Join(out, "\n")
}

var entities = strings.NewReplacer("&", "&amp", "<", "&lt", ">", "&gt", `"`, "&quot")

func (n *note) runsHTML(runs []run) string {
	var out strings.Builder
	for _, r := range runs {
		text := entities.Replace(r.text)
		wrap := func(applies bool, tag, attributes string) {
			if applies {
				text = "<" + tag + attributes + ">" + text + "</" + tag + ">"
			}
		}
		showsLink := r.link != "" && n.app().mac.Switch("notes.links") == "address"
		wrap(r.size != 0, "span", fmt.Sprintf(` style="font-size: %dpx"`, r.size))
		wrap(r.code, "font", ` face=".AppleSystemUIFontMonospaced-Regular"`)
		wrap(r.colour != "", "font", ` color="`+r.colour+`"`)
		wrap(r.strike, "strike", "")
		wrap(r.underline || r.link != "" && !showsLink, "u", "")
		wrap(r.italic, "i", "")
		wrap(r.bold, "b", "")
		wrap(showsLink, "a", ` href="`+entities.Replace(r.link)+`"`)
		out.WriteString(text)
	}
	if out.Len() == 0 {
		return "<br>"
	}
	return out.String()
}

var lineForms = map[style]string{
	firstLine:  `<div><h1>%s</h1></div>`,
	title:      `<div><b><h1>%s</h1></b><font face=".AppleSystemUIFont"><span style="font-size: 13px"><h1><br></h1></span></font></div>`,
	heading:    `<div><b><h2>%s</h2></b><font face=".AppleSystemUIFont"><span style="font-size: 13px"><h2><br></h2></span></font></div>`,
	subheading: `<div><b><h3>%s</h3></b><font face=".AppleSystemUIFont"><h3><br></h3></font></div>`,
	mono:       `<div><tt>%s</tt></div>`,
	body:       `<div>%s</div>`,
	quote:      `<div>%s</div>`,
}

func (n *note) body() string {
	if n.html != "" {
		return n.html
	}
	var out, closers []string
	closeTo := func(depth int) {
		for ; len(closers) > depth; closers = closers[:len(closers)-1] {
			out = append(out, closers[len(closers)-1])
		}
	}
	for _, l := range n.lines {
		if markers[l.style] == "" {
			closeTo(0)
			out = append(out, n.blockHTML(l))
			continue
		}
		// An item of another kind stays under the tag that is open.
		for closeTo(l.depth + 1); len(closers) <= l.depth; {
			opener, closer := "<ul>", "</ul>"
			switch l.style {
			case dash:
				opener = `<ul class="Apple-dash-list">`
			case numbered:
				opener = "<ol>"
				closer = "</ol>"
			}
			out = append(out, opener)
			closers = append(closers, closer)
		}
		out = append(out, "<li>"+n.runsHTML(l.runs)+"</li>")
	}
	closeTo(0)
	return strings.Join(append(out, ""), "\n")
}

const cellStyle = `border-style: solid; border-width: 1.0px 1.0px 1.0px 1.0px; border-color: #ccc; padding: 3.0px 5.0px 3.0px 5.0px; min-width: 70px`

func (n *note) blockHTML(l line) string {
	if l.file != nil {
		if kind := mime.TypeByExtension(filepath.Ext(l.file.name)); strings.HasPrefix(kind, "image/") {
			return `<div><img style="max-width: 100%; max-height: 100%;" src="data:` + kind + ";base64," + base64.StdEncoding.EncodeToString(l.file.data) + `"/><br></div>`
		}
		return "<div><br><br></div>"
	}
	if l.table == nil {
		return fmt.Sprintf(lineForms[l.style], n.runsHTML(l.runs))
	}
	out := `<div><object><table cellspacing="0" cellpadding="0" style="border-collapse: collapse; direction: ltr">` + "\n<tbody>\n"
	for _, row := range l.table {
		out += "<tr>"
		for _, cell := range row {
			out += `<td valign="top" style="` + cellStyle + `"><div>` + n.runsHTML(cell) + "</div>\n</td>"
		}
		out += "</tr>\n"
	}
	return out + "</tbody>\n</table></object><br></div>"
}
