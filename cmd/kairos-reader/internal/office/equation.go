package office

import (
	"archive/zip"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// equation writes Office's mathematics in one line, such as 1/2 or x^(2n).
func (m *markup) equation(n *node) string {
	of := func(name string) string { return m.equation(n.find(name)) }
	each := func(parent *node, name, separator string) string {
		var parts []string
		for _, child := range parent.all(name) {
			parts = append(parts, m.equation(child))
		}
		return strings.Join(parts, separator)
	}
	// sign is a character that the element's properties can change, also to none.
	sign := func(name, usual string) string {
		if given := n.find(n.name+"Pr", name); given != nil {
			return given.attribute("val")
		}
		return usual
	}
	if n == nil || strings.HasSuffix(n.name, "Pr") || n.name == "del" {
		return ""
	}
	switch n.name {
	case "t":
		return n.ownText()
	case "f":
		if sign("type", "") == "noBar" {
			return of("num") + " over " + of("den")
		}
		return term(of("num")) + "/" + term(of("den"))
	case "sSup", "sSub", "sSubSup":
		return term(of("e")) + script("_", of("sub")) + script("^", of("sup"))
	case "sPre":
		return script("_", of("sub")) + script("^", of("sup")) + of("e")
	case "rad":
		if degree := of("deg"); degree != "" {
			return "root(" + degree + ", " + of("e") + ")"
		}
		return "√(" + of("e") + ")"
	case "d":
		return sign("begChr", "(") + each(n, "e", sign("sepChr", "|")) + sign("endChr", ")")
	case "nary":
		return sign("chr", "∫") + script("_", of("sub")) + script("^", of("sup")) + " " + of("e")
	case "func":
		return of("fName") + " " + term(of("e"))
	case "limLow":
		return of("e") + script("_", of("lim"))
	case "limUpp":
		return of("e") + script("^", of("lim"))
	case "acc":
		return term(of("e")) + sign("chr", "\u0302")
	case "bar":
		return "bar(" + of("e") + ")"
	case "m":
		return "[" + each(n, "mr", "; ") + "]"
	case "mr":
		return each(n, "e", ", ")
	case "eqArr":
		return each(n, "e", "; ")
	}
	return m.sequence(n)
}

// sequence keeps a fraction apart from what stands beside it: 1½ is not 11/2.
func (m *markup) sequence(n *node) string {
	var text strings.Builder
	wasFraction := false
	for _, child := range n.elements() {
		part := m.equation(child)
		if text.Len() > 0 && part != "" && (child.name == "f" || wasFraction) {
			text.WriteString(" ")
		}
		text.WriteString(part)
		wasFraction = child.name == "f" || (wasFraction && part == "")
	}
	return text.String()
}

// term puts brackets around all but a number or a single letter.
func term(text string) string {
	isNumber := !strings.ContainsFunc(text, func(char rune) bool { return !unicode.IsDigit(char) && char != '.' })
	isBracketed := strings.HasPrefix(text, "(") && strings.Index(text, ")") == len(text)-1
	if isNumber || isBracketed || utf8.RuneCountInString(text) == 1 {
		return text
	}
	return "(" + text + ")"
}

func script(sign, text string) string {
	if text == "" {
		return ""
	}
	return sign + "(" + text + ")"
}

// formulas reads those of an OpenDocument, which keeps each as MathML in a folder.
func (a *archive) formulas(content *node) map[string]string {
	found := map[string]string{}
	isRead := map[*zip.File]bool{}
	for _, object := range content.below("object") {
		part := path.Join(object.attribute("href"), "content.xml")
		if file := a.file(part); file != nil && !isRead[file] {
			isRead[file] = true
			if root := a.part(part); root != nil && root.name == "math" {
				found[object.attribute("href")] = mathML(root)
			}
		}
	}
	return found
}

func mathML(n *node) string {
	var parts []string
	for _, child := range n.elements() {
		if !strings.HasPrefix(child.name, "annotation") {
			parts = append(parts, mathML(child))
		}
	}
	filled := append(slices.Clone(parts), "", "", "")
	switch n.name {
	case "mfrac":
		return term(filled[0]) + "/" + term(filled[1])
	case "msup", "mover":
		return filled[0] + script("^", filled[1])
	case "msub", "munder", "msubsup", "munderover":
		return filled[0] + script("_", filled[1]) + script("^", filled[2])
	case "msqrt":
		return "√(" + strings.Join(parts, "") + ")"
	case "mroot":
		return term(filled[0]) + "^(1/" + term(filled[1]) + ")"
	case "mtable":
		return strings.Join(parts, "; ")
	case "mtr":
		return strings.Join(parts, " ")
	case "mfenced":
		return "(" + strings.Join(parts, ", ") + ")"
	}
	return strings.TrimSpace(n.ownText()) + strings.Join(parts, "")
}
