package jxa

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// MenuBar is `kairos-sim menu`: it prints the status items, or clicks the item at a path of
// titles. The Mac must be locked.
func (h *Host) MenuBar(out io.Writer, path []string) error {
	if len(path) == 0 {
		for _, item := range h.statusItems {
			fmt.Fprintln(out, item.describe())
			item.menu.print(out, "  ")
		}
		return nil
	}
	if len(h.statusItems) == 0 {
		return errors.New("the menu bar has no item")
	}
	status := h.statusItems[0]
	item, err := status.menu.follow(path)
	if err != nil {
		return err
	}
	select {
	case status.script.clicks <- item:
		return nil
	default:
		return errors.New("the item's script does not respond")
	}
}

func (i *statusItem) describe() string {
	text := "[" + i.button.title + "]"
	if image := i.button.image; image != nil {
		text = "[" + image.name + "] " + i.button.toolTip
		if !image.isTemplate {
			text += " (black on a dark menu bar)"
		}
	}
	if !i.script.isAccessory {
		text += " (with an icon in the Dock)"
	}
	return text
}

// print marks what can be clicked with *, and a submenu with >.
func (m *menu) print(out io.Writer, indent string) {
	if m == nil {
		return
	}
	for _, item := range m.items {
		switch {
		case item.isSeparator:
			fmt.Fprintln(out, indent+"---")
		case !item.isEnabled():
			fmt.Fprintln(out, indent+"  "+item.title)
		case item.submenu != nil:
			fmt.Fprintln(out, indent+"> "+item.title)
			item.submenu.print(out, indent+"    ")
		default:
			fmt.Fprintln(out, indent+"* "+item.title)
		}
	}
}

// follow takes the item with that very title, or else the first enabled one whose title holds the text.
func (m *menu) follow(path []string) (*menuItem, error) {
	if m == nil {
		return nil, fmt.Errorf("there is no menu in which to find %q", path[0])
	}
	at := slices.IndexFunc(m.items, func(item *menuItem) bool { return item.title == path[0] })
	if at < 0 {
		at = slices.IndexFunc(m.items, func(item *menuItem) bool { return item.isEnabled() && strings.Contains(item.title, path[0]) })
	}
	if at < 0 {
		return nil, fmt.Errorf("the menu has no item %q", path[0])
	}
	item := m.items[at]
	switch {
	case !item.isEnabled():
		return nil, fmt.Errorf("%q is dimmed", item.title)
	case len(path) > 1:
		return item.submenu.follow(path[1:])
	case item.submenu != nil || item.target == nil:
		return nil, fmt.Errorf("a click on %q does nothing; name an item in it", item.title)
	}
	return item, nil
}
