package mac

import (
	"testing"
	"time"
)

func TestARunningProgramLeavesAClockThatWasSetBack(t *testing.T) {
	m := New(t.TempDir(), "home", 27, time.UTC)
	p := &Process{Mac: m, Limit: time.Minute}
	p.Begin()
	if err := m.Set("clock", "-100d"); err != nil {
		t.Fatal(err)
	}
	p.Spend(time.Second)
	if behind := time.Since(m.Now()); behind < 99*24*time.Hour {
		t.Errorf("the clock is %v behind", behind)
	}
}
