package jxa

import (
	"slices"
	"time"
)

// Values that cross between a script and an app are nil (missing value), string, bool, int,
// float64, time.Time (the zero time is missing), Path, Object, Record, and slices of those.
// From a script, whole numbers arrive as int and lists as []any.

// Record is a JavaScript object of named values.
type Record = map[string]any

// Object is something in an app that a specifier can name.
type Object interface{ Class() *Class }

// Class is a class of an app's dictionary. Every name is spelled as in JXA.
type Class struct {
	// Name is the singular, as in "outgoingMessage".
	Name       string
	Properties map[string]Property
	// Elements are keyed by their plural.
	Elements map[string]Elements
	// Make creates an object in a container, for push and make. params holds make's other
	// parameters, such as withData, and "pushed" or "atElements" as true for those forms.
	// After a push, "onto" names the elements.
	Make func(e *Event, in Object, properties, params Record) (Object, error)
	// WhoseCost is the price of searching one item by a property; 0.7 ms if nil.
	WhoseCost func(property string) time.Duration
	// NoOr makes a whose with _or fail.
	NoOr bool
	// PickCost, if set, is added for each object that is picked by id, index or range out of
	// that many. Every further object of a range then also costs an event's price.
	PickCost func(siblings int, harsh bool) time.Duration
	// HarshColumn, if set, is the price of a row of a property's column with harsh prices.
	// Zero leaves the usual one.
	HarshColumn func(property string) time.Duration
}

// Property is read-only without Set.
type Property struct {
	Get func(e *Event, o Object) (any, error)
	Set func(e *Event, o Object, value any) error
	// Enumerated makes a whose on it fail unless it uses _match.
	Enumerated bool
}

// Get makes a read-only property that cannot fail and costs nothing extra.
func Get[T Object, V any](get func(T) V) Property {
	return Property{Get: func(_ *Event, o Object) (any, error) { return get(o.(T)), nil }}
}

// Field makes a property that reads and writes a field.
func Field[T Object, V any](field func(T) *V) Property {
	property := Get(func(o T) V { return *field(o) })
	property.Set = func(_ *Event, o Object, value any) error {
		typed, ok := value.(V)
		if !ok {
			return ErrCoercion
		}
		*field(o.(T)) = typed
		return nil
	}
	return property
}

// Elements is a to-many relation.
type Elements struct {
	List func(e *Event, in Object) ([]Object, error)
	// Find, if set, replaces the search through List for byId and byName; key is "id" or
	// "name". It returns nil for none, and how many siblings there are, for PickCost.
	Find func(e *Event, in Object, key string, value any) (found Object, siblings int)
	// FailsEmpty makes reading a column fail when there are no elements.
	FailsEmpty bool
}

// List makes elements that cannot fail.
func List[T, E Object](list func(T) []E) Elements {
	return Elements{List: func(_ *Event, in Object) ([]Object, error) { return Objects(list(in.(T))), nil }}
}

// Objects converts a slice.
func Objects[E Object](items []E) []Object {
	objects := make([]Object, len(items))
	for i, item := range items {
		objects[i] = item
	}
	return objects
}

// Command is a command of the dictionary, called as app.move(x, {to: y}) or x.move({to: y}).
type Command struct {
	// Parameters are the named ones that it takes.
	Parameters []string
	// Writes subjects it to the app's fault switch.
	Writes bool
	// Run gets specifiers resolved: an Object, or []any for a collection.
	Run func(e *Event, direct any, params Record) (any, error)
}

// Application is a scriptable app. The host itself answers running, launch, activate, quit,
// exists, count, get, make, push and properties.
type Application struct {
	// Name is as in "Notes"; Key as in mac.Apps.
	Name, BundleID, Key string
	Root                Object
	// Classes lists every class, the root's included.
	Classes  []*Class
	Commands map[string]Command
	// Quit, if set, is called when a script quits the app.
	Quit func()
	// StaysClosed, if set, says that no event launches the app, nor does launch.
	StaysClosed func() bool

	// byProcess says that a script named it by a process id, which no event can launch.
	byProcess bool
}

func (a *Application) hasElements(plural string) bool {
	return slices.ContainsFunc(a.Classes, func(c *Class) bool { _, ok := c.Elements[plural]; return ok })
}

// Event is one Apple Event being handled. Spend adds to its price.
type Event struct {
	*Script
	// Bulk says that a property is being read for a whole collection, or searched by whose.
	Bulk bool
	// Rows is the size of the collection whose column is being read.
	Rows int
}

func (a *Application) failsEmpty(plural string) bool {
	return slices.ContainsFunc(a.Classes, func(c *Class) bool { return c.Elements[plural].FailsEmpty })
}
