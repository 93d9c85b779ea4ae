package jxa

import "github.com/dop251/goja"

// PrivateFramework gives the classes of a framework that ObjC.import does not know, or nil if
// this Mac lacks it.
type PrivateFramework func(*Script) map[string]Bridged

type bundleClass struct{}

func (bundleClass) Kinds() []string { return []string{"+NSBundle"} }

// BundleWithPath is nil where there is no bundle.
func (bundleClass) BundleWithPath(s *Script, path string) Bridged {
	if framework := s.host.PrivateFrameworks[path]; framework != nil {
		if classes := framework(s); classes != nil {
			return bundle{classes}
		}
	}
	return nil
}

type bundle struct{ classes map[string]Bridged }

func (bundle) Kinds() []string { return []string{"NSBundle"} }

// Load makes the classes known to NSClassFromString, but not to $.
func (b bundle) Load(s *Script) bool {
	s.loadedClasses = b.classes
	return true
}

func (s *Script) classFromString(name string) goja.Value { return s.wrap(s.loadedClasses[name]) }

// Dictionary is an NSDictionary with strings for keys.
type Dictionary map[string]Bridged

func (Dictionary) Kinds() []string                   { return []string{"NSDictionary"} }
func (d Dictionary) ObjectForKey(key string) Bridged { return d[key] }
