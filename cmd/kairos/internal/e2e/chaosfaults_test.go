package e2e

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"kairos/shared/list"
	"kairos/shared/policy/access"
)

// hurryRestarts takes out launchd's pause, so that an agent is back in time to be killed at another point.
func (c *chaos) hurryRestarts() {
	plists, _ := filepath.Glob(c.Home.Join("Library/LaunchAgents/*.plist"))
	for _, plist := range plists {
		c.WriteFile(plist, strings.Replace(c.ReadFile(plist), "<integer>1</integer>", "<integer>0</integer>", 1))
	}
	c.Eventually("the agents are restarted", func() bool {
		_, status := c.Try("restart")
		return status == 0
	})
}

// jumpClock sets the clock wrong by so many hours, or right again.
func (c *chaos) jumpClock(hours int) {
	if c.wrongBy != 0 {
		hours = -c.wrongBy
	}
	c.wrongBy += hours
	c.jumps = append(c.jumps, len(journal(c.Mac)))
	c.Set("clock", fmt.Sprintf("%+dh", hours))
}

// switchOff may be refused. If it is not, no change in the app may be left unsettled.
func (c *chaos) switchOff(app string) {
	others := list.Drop(access.Apps, func(other string) bool { return other == app })
	if _, status := c.Try("install", "--yes", "--apps", strings.Join(others, ",")); status != 0 {
		return
	}
	c.switchedOff = app
	c.switches++
	for _, e := range journal(c.Mac) {
		if e.app == app && e.stage == "started" {
			c.cutShort = append(c.cutShort, e.id)
		}
	}
}

func (c *chaos) switchOn() {
	c.Eventually("every app is on again", func() bool {
		_, status := c.Try("install", "--yes", "--apps", "all", "--write", "all", "--music-log", "on")
		return status == 0
	})
	c.switchedOff = ""
	c.hurryRestarts()
}

func (c *chaos) run(kills int) {
	var stop atomic.Bool
	var clients, frozen sync.WaitGroup
	for i, ask := range []call{c.Client().Try, c.Client().Try, c.Client().Try, c.fromAfar()} {
		clients.Go(func() { c.work(ask, rand.New(rand.NewPCG(*seed, uint64(i+1))), &stop) })
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	for round := range kills {
		target := c.answered.Load() + 3
		c.keepClockGoing("the clients get answers", func() bool { return c.answered.Load() >= target })
		switch round % 25 {
		case 3, 6, 16, 19:
			c.jumpClock([]int{3, 2400}[random.IntN(2)] * []int{1, -1}[round%25/10])
		case 10:
			frozen.Wait()
			c.switchOff([]string{"calendar", "reminders", "contacts", "notes", "mail"}[random.IntN(5)])
		case 13:
			frozen.Wait()
			c.switchOn()
		}
		c.strike(random, &frozen)
	}
	stop.Store(true)
	frozen.Wait()
	var ended atomic.Bool
	go func() { clients.Wait(); ended.Store(true) }()
	c.keepClockGoing("the clients end", ended.Load)
	c.calmDown()
}

// keepClockGoing spares the real minute that an undo waits after a move.
func (c *chaos) keepClockGoing(what string, holds func() bool) {
	moved := time.Now()
	c.Eventually(what, func() bool {
		if time.Since(moved) > 2*time.Second {
			c.Set("clock", "+20s")
			moved = time.Now()
		}
		return holds()
	})
}

// strike sets a fault or freezes an agent, and then kills one.
func (c *chaos) strike(random *rand.Rand, frozen *sync.WaitGroup) {
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	agent := func() string {
		name := pick("bus", "front", "journal", "journal", "calendar", "calendar", "reminders", "reminders", "notes", "notes", "mail", "mail",
			"contacts", "music", pick("music-log", "remote"))
		if name == c.switchedOff {
			return "front"
		}
		return name
	}
	switch random.IntN(6) {
	case 0, 1:
		c.Set("fault."+pick(access.WritableApps...), pick("die-before", "die-after", "die-after", "hang-before", "hang-after", "land-late", "ignore"))
	case 2:
		c.Set(pick("shortcuts.fault", "mail.save-fault"), pick("die-before", "die-after", "hang-after"))
	case 3:
		c.Set("fault."+pick("notes", "mail", "contacts", "music"), "quit")
	case 4:
		pid := c.Signal(agent(), syscall.SIGSTOP)
		wait := time.Duration(random.IntN(600)) * time.Millisecond
		frozen.Go(func() {
			time.Sleep(wait)
			_ = syscall.Kill(pid, syscall.SIGCONT) // it may have been killed meanwhile
		})
	}
	time.Sleep(time.Duration(random.IntN(40)) * time.Millisecond)
	c.Signal(agent(), syscall.SIGKILL)
	c.Set("running."+pick("notes", "mail"), "true")
	c.Set("running.music", "true")
	if random.IntN(3) == 0 {
		c.endEditing(pick("save", "quit"))
	}
	c.Set("clock", "+20s")
}

// endEditing is the user, who saves or drops what an interrupted write left unsaved in Contacts.
func (c *chaos) endEditing(command string) {
	// A fault that was meant for Kairos can hit this script, which then leaves it to the next.
	_ = c.Command("osascript", "-l", "JavaScript", "-e", `const app = Application("Contacts"); if (app.running() && app.unsaved()) app.`+command+`()`).Run()
}

// calmDown ends every fault, so that all can be settled.
func (c *chaos) calmDown() {
	for _, app := range access.WritableApps {
		c.Set("fault."+app, "none")
	}
	c.Set("shortcuts.fault", "none")
	c.Set("mail.save-fault", "none")
	c.Set("running.notes", "true")
	c.Set("running.mail", "true")
	c.Set("running.music", "true")
	if c.switchedOff != "" {
		c.switchOn()
	}
}
