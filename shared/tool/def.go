// Package tool declares a tool once. Its schema, annotations, validation, help and reference
// page all come from that declaration.
package tool

import (
	"reflect"
	"slices"

	"kairos/shared/policy/access"
)

// Effect is the most that a tool can do to the Mac.
type Effect string

// The effects. Anything but Reads takes the write path.
const (
	Reads Effect = "reads"
	// Saves puts a file into the attachment folder, and needs only the right to read.
	Saves Effect = "saves"
	// Adds creates or appends, and takes a key.
	Adds    Effect = "adds"
	Changes Effect = "changes"
	Removes Effect = "removes"
)

// Own is the Def.App of the tools that the front serves itself.
const Own = "kairos"

// Def declares a tool.
type Def struct {
	Name        string `json:"name"`
	Title       string `json:"title"`
	Description string `json:"description"`
	// Example holds valid arguments as JSON, for help and the reference page.
	Example string `json:"example"`
	Effect  Effect `json:"effect"`
	// Otherwise tells a caller who gave an unknown argument what is most likely wanted.
	Otherwise string `json:"otherwise,omitempty"`
	// Actions are those of which a connection needs one, somewhere in the app, to be offered
	// the tool. The intent of each call names the exact rights.
	Actions []access.Action `json:"actions,omitempty"`
	// Previews makes every call wait for a confirmation. MayPreview leaves that to the intent.
	Previews   bool `json:"previews,omitempty"`
	MayPreview bool `json:"may_preview,omitempty"`
	// Keyed adds the key argument to a tool that creates without having the effect Adds.
	Keyed bool `json:"keyed,omitempty"`
	// TakesSelection adds the argument selection, whose ids the worker finds in Call.Selected.
	TakesSelection bool `json:"takes_selection,omitempty"`
	// FromMemory adds the fresh argument to a read that may be answered from a worker's memory.
	FromMemory bool `json:"from_memory,omitempty"`
	// View names the page that draws the result, in clients that have MCP Apps.
	View string `json:"view,omitempty"`
	// SelfTest offers the tool to `kairos selftest` alone. It is no part of the public interface.
	SelfTest bool `json:"self_test,omitempty"`
	// MakesTestItem lets the self-test use the tool to make the collection or draft that it works in.
	MakesTestItem bool `json:"makes_test_item,omitempty"`

	// The rest is filled in from the service, the argument type and the result type.
	App    string  `json:"app"`
	Agent  string  `json:"agent"`
	Params []Param `json:"params"`
	// AboutOtherItems names the result's fields that are tagged about:"other items". A result
	// that is repeated for a key lacks them if the connection may not see the whole app.
	AboutOtherItems []string `json:"about_other_items,omitempty"`
	// Result is known only where the service is linked, and not in the catalogue.
	Result reflect.Type `json:"-"`
}

// For completes a declaration with the fields of the argument struct A (see Param), the
// arguments that the front handles, and the result struct R.
func For[A, R any](def Def) Def { return complete(def, reflect.TypeFor[A](), reflect.TypeFor[R]()) }

func complete(def Def, arguments, result reflect.Type) Def {
	def.Result = result
	def.AboutOtherItems = aboutOtherItems(def.Result)
	def.Params = paramsOf(arguments)
	if def.FromMemory {
		def.Params = append(def.Params, Param{Name: "fresh", Type: Boolean, Help: "Slow: check the app anew"})
	}
	if def.Effect == Reads {
		def.Params = append(def.Params, Param{Name: "cursor", Type: String, Help: "paging.cursor of the last part"})
	}
	if def.Effect == Adds || def.Keyed {
		def.Params = append(def.Params, Param{Name: "key", Type: String, Help: "Any text; a retry with the same key does not write twice"})
	}
	if def.TakesSelection {
		def.Params = append(def.Params, Param{Name: "selection", Type: String, Help: "From a search, in place of ids"})
	}
	if def.Effect == Removes {
		def.Params = append(def.Params, Param{Name: "over_limit", Type: String, Enum: []string{"ask"}})
	}
	if def.Previews || def.MayPreview {
		def.Params = append(def.Params, Param{Name: "confirmation", Type: String, Help: "From the preview, once the user agreed"})
	}
	return def
}

// Writes reports whether the tool changes an app.
func (d Def) Writes() bool { return d.Effect != Reads && d.Effect != Saves }

// OfferedTo is the one filter behind both tools/list and every call. asks says that a dialog
// may grant a missing action: then reading is enough to be offered a tool that the settings allow.
func (d Def) OfferedTo(rights access.Rights, asks bool) bool {
	mayWrite := func(app string, actions []access.Action) bool {
		return rights.Any(app, access.Read) && slices.ContainsFunc(actions, func(action access.Action) bool {
			grantable := asks && rights.Enabled(app, action)
			return action != access.Read && (rights.Any(app, action) || grantable)
		})
	}
	switch {
	case d.SelfTest && !rights.SelfTest:
		return false
	case d.App == Own:
		return !d.Writes() || slices.ContainsFunc(rights.Apps, func(app string) bool { return mayWrite(app, access.Actions) })
	case d.Writes():
		return mayWrite(d.App, d.Actions)
	}
	return rights.Any(d.App, access.Read)
}
