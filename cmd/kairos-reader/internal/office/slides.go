package office

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// deck is a presentation on its way to a page.
type deck struct {
	*markup
	// layouts holds the layouts and masters that have been read, by their parts.
	layouts map[string]*node
	authors map[string]string
}

func (a *archive) slides(main string) *page {
	d := deck{a.newMarkup(main), map[string]*node{}, map[string]string{}}
	for _, kind := range []string{"commentAuthors", "authors"} {
		for _, author := range a.part(a.linked(main, kind)).elements() {
			d.authors[author.attribute("id")] = author.attribute("name")
		}
	}
	slides := a.targets(main)
	shown := map[string]bool{}
	for i, entry := range a.part(main).find("sldIdLst").all("sldId") {
		if name := slides[entry.attribute("id")]; !shown[name] {
			shown[name] = true
			d.slide(i+1, name)
		}
	}
	return &d.page
}

func (d deck) slide(number int, name string) {
	a := d.archive
	slide := a.part(name)
	heading := fmt.Sprintf("Slide %d", number)
	if slide.attribute("show") == "0" {
		heading += ", skipped in the show"
	}
	d.heading(heading)
	layout := a.linked(name, "slideLayout")
	var models []*node
	var fixed []*node
	for _, part := range []string{layout, a.linked(layout, "slideMaster")} {
		if _, isRead := d.layouts[part]; !isRead && part != "" {
			d.layouts[part] = a.part(part)
			fixed = append(fixed, slices.DeleteFunc(d.layouts[part].below("sp"), func(shape *node) bool { return placeholderOf(shape) != nil || shape.words() == "" })...)
		}
		models = append(models, d.layouts[part].below("sp")...)
	}
	d.targets = a.targets(name)
	d.shapes(cmp.Or(slide.find("cSld", "spTree"), slide), models)
	// What the layout itself says is on each of its slides, and is shown with the first.
	for _, shape := range fixed {
		d.node(shape)
	}
	for _, link := range a.links(name) {
		switch link.kind {
		case "notesSlide":
			d.speakersNotes(a.part(link.target))
		case "comments":
			d.comments(a.part(link.target).elements())
		}
	}
}

func placeholderOf(shape *node) *node { return shapeProperties(shape).find("nvPr", "ph") }

// modelsOf gives a shape, and then the placeholders of its layout and master from which it inherits.
func modelsOf(shape *node, models []*node) []*node {
	chain := []*node{shape}
	own := placeholderOf(shape)
	kindOf := func(placeholder *node) string { return cmp.Or(placeholder.attribute("type"), "body") }
	for _, model := range models {
		other := placeholderOf(model)
		isSameIndex := own.attribute("idx") != "" && own.attribute("idx") == other.attribute("idx")
		if own != nil && other != nil && isSameIndex {
			chain = slices.Insert(chain, 1, model)
		} else if own != nil && other != nil && kindOf(own) == kindOf(other) {
			chain = append(chain, model)
		}
	}
	return chain
}

// placed is a shape with the corner at which it stands.
type placed struct {
	shape     *node
	chain     []*node
	isTitle   bool
	top, left int
}

// shapes writes them as a person reads them: the title, and then from the top and the left.
// The file has them in the order in which they were made.
func (d deck) shapes(parent *node, models []*node) {
	// sameRow is a third of a centimetre, in Office's units.
	const sameRow = 120_000
	var all []placed
	for _, shape := range parent.elements() {
		p := placed{shape: shape, chain: modelsOf(shape, models), isTitle: strings.HasSuffix(strings.ToLower(placeholderOf(shape).attribute("type")), "title")}
		p.isTitle = p.isTitle && placeholderOf(shape).attribute("type") != "subTitle"
		if len(all) > 0 {
			p.top, p.left = all[len(all)-1].top, all[len(all)-1].left
		}
		for _, model := range slices.Backward(p.chain) {
			if corners := model.below("off"); corners != nil {
				p.top, p.left = number(corners[0].attribute("y"), 0), number(corners[0].attribute("x"), 0)
			}
		}
		all = append(all, p)
	}
	slices.SortStableFunc(all, func(a, b placed) int { return cmp.Compare(a.top, b.top) })
	for i := 1; i < len(all); i++ {
		if all[i].top-all[i-1].top < sameRow {
			all[i].top = all[i-1].top
		}
	}
	rank := func(p placed) int { return slices.Index([]bool{true, false}, p.isTitle) }
	slices.SortStableFunc(all, func(a, b placed) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.top, b.top), cmp.Compare(a.left, b.left))
	})
	for _, p := range all {
		if p.shape.name == "grpSp" {
			d.inside(shapeTag(p.shape), func() { d.shapes(p.shape, nil) })
			continue
		}
		d.listMark = listMarks(p.chain)
		d.node(p.shape)
	}
	d.listMark = listMarks(nil)
}

// listMarks counts the paragraphs of one shape. chain is as modelsOf gives it.
func listMarks(chain []*node) func(*node) string {
	var counts [levels]int
	return func(paragraph *node) string {
		if paragraph.words() == "" {
			return ""
		}
		level := levelOf(paragraph.find("pPr").attribute("lvl"))
		clear(counts[level+1:])
		sources := []*node{paragraph.find("pPr")}
		for _, shape := range chain {
			sources = append(sources, shape.find("txBody", "lstStyle", fmt.Sprintf("lvl%dpPr", level+1)))
		}
		// HTML would drop plain spaces.
		margin := strings.Repeat("· ", level)
		for _, source := range sources {
			if automatic := source.find("buAutoNum"); automatic != nil {
				counts[level]++
				return margin + automaticNumber(automatic.attribute("type"), number(automatic.attribute("startAt"), 1)+counts[level]-1) + " "
			}
			if source.find("buNone") != nil {
				counts[level] = 0
				return ""
			}
			if char := source.find("buChar"); char != nil || source.find("buBlip") != nil {
				counts[level] = 0
				return margin + bullet(source.find("buFont").attribute("typeface"), char.attribute("char"))
			}
		}
		counts[level] = 0
		if len(chain) > 0 && placeholderOf(chain[0]) != nil && slices.Contains([]string{"", "body", "obj"}, placeholderOf(chain[0]).attribute("type")) {
			return margin + "- "
		}
		return ""
	}
}

// automaticNumber follows a scheme such as alphaLcParenR.
func automaticNumber(scheme string, value int) string {
	kinds := map[string]string{"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman"}
	text := numberAs(value, kinds[scheme[:min(len(scheme), len("alphaLc"))]])
	switch {
	case strings.HasSuffix(scheme, "ParenBoth"):
		return "(" + text + ")"
	case strings.HasSuffix(scheme, "ParenR"):
		return text + ")"
	case strings.HasSuffix(scheme, "Plain"):
		return text
	}
	return text + "."
}

func (d deck) speakersNotes(notes *node) {
	shapes := slices.DeleteFunc(notes.below("sp"), func(shape *node) bool {
		return shape.words() == "" || placeholderOf(shape).attribute("type") == "sldNum"
	})
	if len(shapes) == 0 && notes.below("sp") == nil && notes.words() != "" {
		shapes = notes.elements()
	}
	if len(shapes) > 0 {
		d.heading("Speaker's notes")
	}
	for _, shape := range shapes {
		d.node(shape)
	}
}

// comments takes those of both of PowerPoint's formats, with their replies.
func (d deck) comments(all []*node) {
	for _, comment := range all {
		if text := comment.find("text").ownText() + comment.find("txBody").words(); text != "" {
			label := strings.TrimSuffix("Comment by "+d.authors[comment.attribute("authorId")], " by ")
			d.inside("div", func() { d.text("[" + label + ": " + text + "]") })
		}
		d.comments(comment.find("replyLst").elements())
	}
}
