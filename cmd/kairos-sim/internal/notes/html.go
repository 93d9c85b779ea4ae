package notes

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// htmlParser reads a body that a script wrote. No markup makes a checklist, a real heading,
// a table or an image.
type htmlParser struct {
	lines   []line
	pending []run
	// as is the paragraph that the pending text belongs to.
	as line
}

var (
	whiteSpace = regexp.MustCompile(`[ \t\r\n]+`)
	pixels     = regexp.MustCompile(`font-size: (\d+)px`)
)

func parseHTML(source string) []line {
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return nil
	}
	var p htmlParser
	p.walk(root, line{style: body, depth: -1}, look{})
	p.flush()
	return p.lines
}

func (p *htmlParser) flush() {
	if p.pending != nil {
		p.as.runs = p.pending
		p.as.depth = max(p.as.depth, 0)
		p.lines = append(p.lines, p.as)
		p.pending = nil
	}
}

func (p *htmlParser) walk(node *html.Node, paragraph line, as look) {
	if node.Type == html.TextNode {
		text := whiteSpace.ReplaceAllString(node.Data, " ")
		if p.pending == nil {
			text = strings.TrimLeft(text, " ")
			p.as = paragraph
		}
		if text != "" {
			p.pending = extend(p.pending, strings.ReplaceAll(text, "\u00A0", " "), as)
		}
		return
	}
	attributes := map[string]string{}
	for _, a := range node.Attr {
		attributes[a.Key] = a.Val
	}
	switch node.Data {
	case "br":
		if p.pending == nil {
			p.pending = []run{}
			p.as = paragraph
		}
		p.flush()
	case "b", "strong":
		as.bold = true
	case "i", "em":
		as.italic = true
	case "u":
		as.underline = true
	case "strike", "s":
		as.strike = true
	case "a":
		as.underline = true // stored as a link, yet read back without its address
	case "h1", "h2", "h3":
		as.bold = true
		as.size = map[string]int{"h1": 21, "h2": 16}[node.Data]
	case "span":
		if size := pixels.FindStringSubmatch(attributes["style"]); size != nil {
			as.size, _ = strconv.Atoi(size[1])
		}
	case "font":
		as.colour = attributes["color"]
		as.code = strings.Contains(attributes["face"], "Monospaced")
	case "tt":
		as.code = paragraph.style != body || node.PrevSibling != nil || node.NextSibling != nil
		if !as.code {
			paragraph.style = mono
		}
	case "ol":
		paragraph = line{style: numbered, depth: paragraph.depth + 1}
	case "ul":
		paragraph = (line{style: bullet, depth: paragraph.depth + 1})
		if attributes["class"] == "Apple-dash-list" {
			paragraph.style = dash
		}
	}
	switch node.Data {
	case "div", "p", "li", "ul", "ol", "tr", "h1", "h2", "h3":
		p.flush()
		defer p.flush()
	}
	for child := range node.ChildNodes() {
		p.walk(child, paragraph, as)
	}
}
