package office

import (
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"
)

// node is an XML element or, without a name, a piece of text. Its methods take nil for one that is absent.
type node struct {
	name       string
	attributes []xml.Attr
	text       string
	children   []*node
}

// deepestElement is far beyond what an office program writes.
const deepestElement = 400

var errTooDeep = errors.New("the elements nest too deeply")

func newDecoder(source io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(source)
	decoder.CharsetReader = charset.NewReaderLabel
	return decoder
}

// nextElement reads up to the start of an element.
func nextElement(decoder *xml.Decoder) (xml.StartElement, error) {
	for {
		token, err := decoder.Token()
		if start, isStart := token.(xml.StartElement); isStart || err != nil {
			return start, err
		}
	}
}

// readNode reads the element that has just started. After an error it holds what came before.
func readNode(decoder *xml.Decoder, start xml.StartElement) (*node, error) {
	root := &node{name: start.Name.Local, attributes: start.Attr}
	for open := []*node{root}; len(open) > 0; {
		token, err := decoder.Token()
		if err != nil {
			return root, err
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			child := &node{name: token.Name.Local, attributes: token.Attr}
			parent.children = append(parent.children, child)
			if open = append(open, child); len(open) > deepestElement {
				return root, errTooDeep
			}
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			parent.children = append(parent.children, &node{text: string(token)})
		}
	}
	return root, nil
}

// find follows a path of names.
func (n *node) find(names ...string) *node {
	if n == nil || len(names) == 0 {
		return n
	}
	for _, child := range n.children {
		if child.name == names[0] {
			return child.find(names[1:]...)
		}
	}
	return nil
}

// elements are the children without the text between them.
func (n *node) elements() (found []*node) {
	if n == nil {
		return nil
	}
	for _, child := range n.children {
		if child.name != "" {
			found = append(found, child)
		}
	}
	return found
}

func (n *node) all(name string) (found []*node) {
	for _, child := range n.elements() {
		if child.name == name {
			found = append(found, child)
		}
	}
	return found
}

// below finds the elements of a name at any depth, but not inside each other.
func (n *node) below(name string) (found []*node) {
	var walk func(*node)
	walk = func(parent *node) {
		for _, child := range parent.elements() {
			if child.name == name {
				found = append(found, child)
			} else {
				walk(child)
			}
		}
	}
	walk(n)
	return found
}

// ownText is the text directly inside the element.
func (n *node) ownText() string {
	if n == nil {
		return ""
	}
	var text strings.Builder
	for _, child := range n.children {
		text.WriteString(child.text)
	}
	return text.String()
}

// words is the text of the runs inside an element of Word, PowerPoint or Excel, on one line.
func (n *node) words() string {
	paragraphs := n.below("p")
	if paragraphs == nil {
		paragraphs = []*node{n}
	}
	var text strings.Builder
	for _, paragraph := range paragraphs {
		for _, piece := range paragraph.below("t") {
			text.WriteString(piece.ownText())
		}
		text.WriteString(" ")
	}
	return strings.TrimSpace(text.String())
}

// attribute prefers one with a namespace: a slide has both id and r:id.
func (n *node) attribute(name string) (value string) {
	if n == nil {
		return ""
	}
	for _, a := range n.attributes {
		if a.Name.Local == name && (value == "" || a.Name.Space != "") {
			value = a.Value
		}
	}
	return value
}

func (n *node) value(names ...string) string { return n.find(names...).attribute("val") }

func (n *node) isOn(name string) bool {
	value := n.value(name)
	return n.find(name) != nil && value != "0" && value != "false" && value != "off" && value != "none"
}

func (n *node) isSet(attribute string) bool {
	return n.attribute(attribute) == "1" || n.attribute(attribute) == "true"
}

// number reads what is no number as usual.
func number(text string, usual int) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return usual
}
