package mac

import "time"

// lingering is how long an app's process outlives its quit.
const lingering = 2 * time.Second

// Quit closes an app, whose process lingers. The Mac must be locked.
func (p *Process) Quit(app string) {
	p.Mac.Put("running."+app, "false")
	p.Mac.quitAt[app] = p.Now()
}

// IsLingering reports that the app has quit, and that its process is still there.
func (p *Process) IsLingering(app string) bool {
	return p.Now().Sub(p.Mac.quitAt[app]).Abs() < lingering && !p.Mac.On("running."+app)
}

// HasProcess is true for an app that runs or lingers.
func (p *Process) HasProcess(app string) bool {
	return p.Mac.On("running."+app) || p.IsLingering(app)
}

// IsInFront reports that the user is working in the app.
func (m *Mac) IsInFront(app string) bool {
	return m.On("frontmost."+app) || (app == "contacts" && m.On("contacts.frontmost"))
}
