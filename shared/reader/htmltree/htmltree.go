// Package htmltree parses HTML for kairos-reader, and for tests. An agent asks reader.ParseHTML
// instead, since the parser builds its tables in every process that links it.
package htmltree

import (
	"strings"

	"golang.org/x/net/html"

	"kairos/shared/reader"
)

// Parse reads HTML as a browser would. It refuses only what is nested too deeply.
func Parse(source string) (reader.Node, error) {
	root, err := html.Parse(strings.NewReader(strings.ToValidUTF8(source, "\uFFFD")))
	if err != nil {
		return reader.Node{}, err
	}
	return reader.Node{Children: childrenOf(root)}, nil
}

func childrenOf(parent *html.Node) (children []reader.Node) {
	for child := range parent.ChildNodes() {
		switch child.Type {
		case html.TextNode:
			children = append(children, reader.Node{Text: child.Data})
		case html.ElementNode:
			children = append(children, reader.Node{Tag: child.Data, Attributes: attributesOf(child), Children: childrenOf(child)})
		default:
		}
	}
	return children
}

// attributesOf keeps the first of two with one name.
func attributesOf(element *html.Node) map[string]string {
	attributes := map[string]string{}
	for _, attribute := range element.Attr {
		if _, repeated := attributes[attribute.Key]; !repeated {
			attributes[attribute.Key] = attribute.Val
		}
	}
	return attributes
}
