package webtext

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"kairos/shared/text/lazy"
)

// piece is a declaration, or the start or end of a rule.
type piece struct {
	kind        css.GrammarType
	name, value string
}

// piecesOf passes over what is wrong, as a browser does.
func piecesOf(source string, isInline bool) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		parser := css.NewParser(parse.NewInputString(source), isInline)
		for {
			kind, _, name := parser.Next()
			var value strings.Builder
			if kind == css.DeclarationGrammar || kind == css.BeginRulesetGrammar || kind == css.BeginAtRuleGrammar {
				for _, token := range parser.Values() {
					value.Write(token.Data)
				}
			}
			plain, _, _ := strings.Cut(value.String(), "!")
			if kind != css.BeginRulesetGrammar {
				plain = strings.ToLower(plain) // only the names of classes and ids have a case
			}
			isEnd := kind == css.ErrorGrammar && !parser.HasParseError()
			if isEnd || !yield(piece{kind, string(name), strings.TrimSpace(plain)}) {
				return
			}
		}
	}
}

// declarations gives the properties and values of a style attribute.
func declarations(style string) map[string]string {
	found := map[string]string{}
	for p := range piecesOf(style, true) {
		if p.kind == css.DeclarationGrammar {
			found[p.name] = p.value
		}
	}
	return found
}

// sheet holds a page's style rules. Only those for one class or id are applied, and only if no
// other rule names it: text is hidden only where that is certain.
type sheet struct {
	// simple is by selector, as in ".preheader" or "div.preheader".
	simple map[string]map[string]string
	// disputed holds the classes, ids and tags that other rules name.
	disputed map[string]bool
}

var (
	simpleSelector = lazy.Regexp(`^((?:div|span|p|td|tr|table)?[.#][\w-]+)$`)
	selectorName   = lazy.Regexp(`[.#]?[\w-]+`)
	mattering      = lazy.Regexp(`^(?:display|visibility|opacity|overflow|(?:max-)?(?:height|width)|font(?:-size)?|color|background(?:-color|-image)?|text-decoration(?:-line)?|vertical-align|position|left|top|padding-(?:top|bottom))$`)
)

func readSheets(root *html.Node) sheet {
	rules := sheet{map[string]map[string]string{}, map[string]bool{}}
	for node := range root.Descendants() {
		if node.DataAtom == atom.Style && node.FirstChild != nil && !strings.Contains(attribute(node, "media"), "print") {
			rules.read(node.FirstChild.Data)
		}
	}
	return rules
}

func (s sheet) read(source string) {
	var conditions []string
	var selectors string
	style := map[string]string{}
	// Rules for phones and paper do not apply on a Mac's screen.
	isElsewhere := func(condition string) bool {
		return strings.Contains(condition, "max-") || strings.Contains(condition, "print")
	}
	for p := range piecesOf(source, false) {
		switch p.kind {
		case css.BeginAtRuleGrammar:
			conditions = append(conditions, p.value)
		case css.EndAtRuleGrammar:
			conditions = conditions[:max(len(conditions)-1, 0)]
		case css.BeginRulesetGrammar:
			selectors = p.value
			clear(style)
		case css.DeclarationGrammar:
			if mattering().MatchString(p.name) {
				style[p.name] = p.value
			}
		case css.EndRulesetGrammar:
			if !slices.ContainsFunc(conditions, isElsewhere) {
				s.add(selectors, style, len(conditions) > 0)
			}
		default:
		}
	}
}

func (s sheet) add(selectors string, style map[string]string, conditional bool) {
	if len(style) == 0 {
		return
	}
	for selector := range strings.SplitSeq(selectors, ",") {
		match := simpleSelector().FindStringSubmatch(strings.TrimSpace(selector))
		if match == nil || conditional {
			for _, name := range selectorName().FindAllString(selector, -1) {
				s.disputed[name] = true
			}
			continue
		}
		if s.simple[match[1]] == nil {
			s.simple[match[1]] = map[string]string{}
		}
		maps.Copy(s.simple[match[1]], style)
	}
}

func selectorsOf(node *html.Node) (selectors []string) {
	for class := range strings.FieldsSeq(attribute(node, "class")) {
		selectors = append(selectors, "."+class)
	}
	if id := attribute(node, "id"); id != "" {
		selectors = append(selectors, "#"+id)
	}
	return selectors
}

func (s sheet) mayRestyle(node *html.Node) bool {
	return s.disputed[node.Data] || s.isDisputed(node)
}

func (s sheet) isDisputed(node *html.Node) bool {
	for _, selector := range selectorsOf(node) {
		if s.disputed[selector] {
			return true
		}
	}
	return false
}

func (s sheet) styleOf(node *html.Node) map[string]string {
	if len(node.Attr) == 0 {
		return nil
	}
	style := map[string]string{"color": strings.ToLower(attribute(node, "color")), "background-color": strings.ToLower(attribute(node, "bgcolor"))}
	if hasAttribute(node, "background") {
		style["background-image"] = "url()"
	}
	if !s.isDisputed(node) {
		for _, selector := range selectorsOf(node) {
			maps.Copy(style, s.simple[selector])
			maps.Copy(style, s.simple[node.Data+selector])
		}
	}
	maps.Copy(style, declarations(attribute(node, "style")))
	return style
}
