package jxa

import "fmt"

type processInfoClass struct{}

func (processInfoClass) Kinds() []string      { return []string{"+NSProcessInfo"} }
func (processInfoClass) ProcessInfo() Bridged { return processInfo{} }

type processInfo struct{}

func (processInfo) Kinds() []string { return []string{"NSProcessInfo"} }
func (processInfo) OperatingSystemVersionString(s *Script) string {
	return fmt.Sprintf("Version %d.0 (Build simulated)", s.Mac.Version)
}
func (processInfo) IsLowPowerModeEnabled(s *Script) bool { return s.Mac.Switch("power") == "low" }
