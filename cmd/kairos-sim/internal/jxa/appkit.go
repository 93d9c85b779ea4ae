package jxa

import (
	"errors"
	"slices"
)

// appKit is the little that a menu bar item needs.
func appKit() map[string]any {
	return map[string]any{
		"NSApplication": application{}, "NSStatusBar": statusBar{}, "NSMenu": menuClass{}, "NSMenuItem": menuItemClass{}, "NSImage": imageClass{},
	}
}

type application struct{}

func (application) Kinds() []string              { return []string{"+NSApplication"} }
func (a application) SharedApplication() Bridged { return a }
func (application) Terminate(Bridged)            { panic(exit{}) }

func (application) SetActivationPolicy(s *Script, policy int) bool {
	const accessory = 1
	s.isAccessory = policy == accessory
	return true
}

// Run never returns. It delivers clicks and notifications, one at a time.
func (application) Run(s *Script) afterUnlock {
	if s.Mac.Switch("dialog") == "no-gui" {
		s.Crash("FAILED TO establish the default connection to the WindowServer")
	}
	return func() Bridged {
		for {
			s.Flush()
			select {
			case item := <-s.clicks:
				s.perform(item.target, item.action, item)
			case data := <-s.awaitedInput:
				s.awaitedInput = nil
				s.availableInput = new(nsData(data))
				s.post(dataAvailable)
			case <-s.Killed.Done():
				panic(exit{137, "killed"})
			}
		}
	}
}

type statusBar struct{}

func (statusBar) Kinds() []string            { return []string{"+NSStatusBar"} }
func (b statusBar) SystemStatusBar() Bridged { return b }
func (statusBar) StatusItemWithLength(s *Script, _ float64) *statusItem {
	item := &statusItem{script: s}
	s.clicks = make(chan *menuItem, 16)
	s.host.statusItems = append(s.host.statusItems, item)
	return item
}

type statusItem struct {
	script *Script
	button statusButton
	menu   *menu
}

func (*statusItem) Kinds() []string         { return []string{"NSStatusItem"} }
func (i *statusItem) Button() *statusButton { return &i.button }
func (i *statusItem) SetMenu(m *menu)       { i.menu = m }

// removeStatusItems takes an ended script's items out of the menu bar.
func (s *Script) removeStatusItems() {
	if s.clicks == nil {
		return
	}
	s.Mac.Lock()
	defer s.Mac.Unlock()
	s.host.statusItems = slices.DeleteFunc(s.host.statusItems, func(item *statusItem) bool { return item.script == s })
}

type statusButton struct {
	image          *symbolImage
	title, toolTip string
}

func (*statusButton) Kinds() []string               { return []string{"NSStatusBarButton"} }
func (b *statusButton) SetImage(image *symbolImage) { b.image = image }
func (b *statusButton) SetTitle(title string)       { b.title = title }
func (b *statusButton) SetToolTip(text string)      { b.toolTip = text }

type imageClass struct{}

func (imageClass) Kinds() []string { return []string{"+NSImage"} }

// ImageWithSystemSymbolNameAccessibilityDescription is nil for a symbol that this macOS lacks.
func (imageClass) ImageWithSystemSymbolNameAccessibilityDescription(s *Script, name, _ string) *symbolImage {
	known := []string{"hourglass", "pause.circle", "exclamationmark.triangle", "exclamationmark.bubble"}
	if !slices.Contains(known, name) || !s.Mac.On("menu.symbols") {
		return nil
	}
	return &symbolImage{name: name}
}

type symbolImage struct {
	name       string
	isTemplate bool
}

func (*symbolImage) Kinds() []string       { return []string{"NSImage"} }
func (i *symbolImage) SetTemplate(is bool) { i.isTemplate = is }

type menuClass struct{}

func (menuClass) Kinds() []string  { return []string{"+NSMenu"} }
func (c menuClass) Alloc() Bridged { return c }
func (menuClass) Init() *menu      { return &menu{autoenables: true} }

type menu struct {
	items       []*menuItem
	autoenables bool
}

func (*menu) Kinds() []string               { return []string{"NSMenu"} }
func (m *menu) SetAutoenablesItems(is bool) { m.autoenables = is }
func (m *menu) AddItem(item *menuItem) error {
	if item == nil || item.menu != nil {
		return errors.New("the item is nil, or is in another menu")
	}
	item.menu = m
	m.items = append(m.items, item)
	return nil
}

type menuItemClass struct{}

func (menuItemClass) Kinds() []string          { return []string{"+NSMenuItem"} }
func (c menuItemClass) Alloc() Bridged         { return c }
func (menuItemClass) SeparatorItem() *menuItem { return &menuItem{isSeparator: true} }
func (menuItemClass) InitWithTitleActionKeyEquivalent(title, action, _ string) *menuItem {
	return &menuItem{title: title, action: action, enabled: true}
}

type menuItem struct {
	title, action        string
	enabled, isSeparator bool
	target               *instance
	represented          Bridged
	menu, submenu        *menu
}

func (*menuItem) Kinds() []string                       { return []string{"NSMenuItem"} }
func (i *menuItem) SetTarget(target *instance)          { i.target = target }
func (i *menuItem) SetEnabled(is bool)                  { i.enabled = is }
func (i *menuItem) SetSubmenu(m *menu)                  { i.submenu = m }
func (i *menuItem) SetRepresentedObject(object Bridged) { i.represented = object }
func (i *menuItem) RepresentedObject() Bridged          { return i.represented }

// isEnabled ignores what the script set, unless the menu was told not to decide by itself.
func (i *menuItem) isEnabled() bool {
	if i.menu.autoenables {
		return i.target != nil || i.submenu != nil
	}
	return i.enabled
}
