package eventkit

import (
	"context"

	"kairos/shared/api/wire"
	"kairos/shared/macos/osa"
	"kairos/shared/worker"
	"kairos/shared/worker/probe"
)

// OpFailingSave is the self-test's question whether the bridge survives a save that fails.
// No tool can ask it, since Kairos validates first. The answer is the error's domain and code.
const OpFailingSave wire.Op[wire.Nothing, string] = "command-failing-save"

// ServeSelfTest is for worker.Service.Start.
func (s Store) ServeSelfTest(ctx context.Context, host worker.Host) error {
	script := osa.Read[wire.Nothing, string]("failing save", Library, osa.From(&scripts, "failingsave"))
	OpFailingSave.Handle(host.Server, func(ctx context.Context, none wire.Nothing) (string, error) { return script.Run(ctx, s.App, none) })
	return probe.Serve("eventkit", s.App)(ctx, host)
}
