package webtext

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// look is what styles do to an element's text.
type look struct {
	// gone hides an element with all that it holds.
	gone bool
	// invisible and tiny hide text, until an inner element undoes them.
	invisible bool
	tiny      bool
	// color and background are empty where they are not known.
	color      string
	background string
	struck     bool
	raised     bool
	// display is the element's own, and not inherited.
	display string
}

// startsLine reports that a style makes a block of an element inside one with this look.
func (l look) startsLine(inner look) bool {
	isItem := l.display == "flex" || l.display == "grid"
	return isItem || slices.Contains([]string{"block", "flex", "grid", "list-item", "table", "table-row", "table-cell"}, inner.display)
}

func (l look) isUnseen() bool {
	blendsIn := l.color != "" && l.color == l.background
	return l.invisible || l.tiny || blendsIn || l.color == "transparent"
}

// within is the look of an element inside one with this look.
func (l look) within(node *html.Node, rules sheet) look {
	style := rules.styleOf(node)
	switch node.DataAtom {
	case atom.S, atom.Strike, atom.Del:
		l.struck = true
	case atom.Sup:
		l.raised = true
	case atom.A:
		l.color = ""
	case atom.Font, atom.Table, atom.H1, atom.H2, atom.H3:
		l.tiny = l.tiny && node.DataAtom == atom.Font && !hasAttribute(node, "size")
	}
	// A rule that is not understood may give the element a size or colours of its own.
	if rules.mayRestyle(node) {
		l.tiny = false
		l.color = ""
		l.background = ""
	}
	l.display = style["display"]
	l.gone = l.gone || isGone(node, style)
	l.struck = l.struck || strings.Contains(style["text-decoration"]+style["text-decoration-line"], "line-through")
	l.raised = l.raised || style["vertical-align"] == "super"
	if visibility := style["visibility"]; visibility != "" {
		l.invisible = visibility == "hidden" || visibility == "collapse"
	}
	if size := style["font-size"] + style["font"]; size != "" {
		l.tiny = isAtMost(size, 0) || size == "1px" || size == "1pt"
	}
	if color := style["color"]; color != "" {
		l.color = plainColor(color)
	}
	if background := style["background-color"] + style["background"] + style["background-image"]; background != "" && background != "transparent" {
		l.background = plainColor(background)
	}
	return l
}

func isGone(node *html.Node, style map[string]string) bool {
	isCollapsed := isAtMost(style["max-height"], 0) || isAtMost(style["height"], 0) || isAtMost(style["max-width"], 0) || isAtMost(style["width"], 0)
	// Padding in per cent gives a box without a height its shape.
	isShaped := strings.Contains(style["padding-top"]+style["padding-bottom"], "%")
	isClipped := isCollapsed && !isShaped && style["overflow"] == "hidden"
	const farOff = -999
	isMoved := style["position"] != "" && (isAtMost(style["left"], farOff) || isAtMost(style["top"], farOff))
	isOffPage := isMoved || isAtMost(style["text-indent"], farOff)
	isMarkedHidden := hasAttribute(node, "hidden") && style["display"] == ""
	return style["display"] == "none" || isAtMost(style["opacity"], 0) || isClipped || isOffPage || isMarkedHidden
}

func isAtMost(length string, most float64) bool {
	if length == "" {
		return false
	}
	value, err := strconv.ParseFloat(strings.TrimRight(length, "pxtemr%"), 64)
	return err == nil && value <= most
}

// plainColor spells the usual colours one way.
func plainColor(color string) string {
	switch color = strings.ReplaceAll(color, " ", ""); {
	case color == "white" || color == "rgb(255,255,255)":
		return "#ffffff"
	case color == "black" || color == "rgb(0,0,0)":
		return "#000000"
	case len(color) == 4 && color[0] == '#':
		return string([]byte{'#', color[1], color[1], color[2], color[2], color[3], color[3]})
	case color == "inherit" || color == "initial" || color == "unset" || strings.Contains(color, "var("):
		return ""
	}
	return color
}
