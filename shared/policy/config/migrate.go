package config

import (
	"slices"
	"strings"
)

// AllOfFormat1 is what all meant among the apps that may be changed, in format 1 and in Kairos 1.0.
var AllOfFormat1 = []string{"calendar", "reminders", "notes", "mail"}

// toFormat2 names the apps that all stood for, since it now means every app.
func (s *Settings) toFormat2() {
	s.Write = splitApps(strings.Join(s.Write, ","))
	if slices.Contains(s.Write, "all") {
		s.Write = slices.DeleteFunc(slices.Concat(s.Write, AllOfFormat1), func(name string) bool { return name == "all" })
	}
}
