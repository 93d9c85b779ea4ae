package reader

import (
	"context"
	"errors"
)

// Node is an element of HTML or, without a Tag, a text. The whole page has only Children.
type Node struct {
	Tag        string            `json:"tag,omitempty"`
	Text       string            `json:"text,omitempty"`
	Attributes map[string]string `json:"attributes,omitempty"`
	Children   []Node            `json:"children,omitempty"`
}

// ErrTooDeep is the only fault of HTML that keeps it from being parsed.
var ErrTooDeep = errors.New("the HTML is nested too deeply")

// ParseHTML gives the tree that a browser would build.
func ParseHTML(ctx context.Context, source string) (Node, error) {
	answer, err := askSpareReader(ctx, Request{HTML: &source})
	if err != nil {
		return Node{}, err
	}
	if answer.Tree == nil {
		return Node{}, ErrTooDeep
	}
	return *answer.Tree, nil
}
