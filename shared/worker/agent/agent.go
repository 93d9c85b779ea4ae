// Package agent is what every launchd agent does before its own work.
package agent

import (
	"context"
	"log/slog"
	"os/signal"
	"syscall"

	"gopkg.in/natefinch/lumberjack.v2"

	"kairos/shared/macos/paths"
	"kairos/shared/storage/signs"
	"kairos/shared/version"
)

// Run calls serve with private files, a rotated log, and a context that ends on SIGTERM.
func Run(name string, serve func(context.Context, paths.Home) error) error {
	syscall.Umask(0o077)
	home := paths.Current()
	log := &lumberjack.Logger{Filename: home.Logs(name + ".log"), MaxSize: 2, MaxBackups: 2}
	defer log.Close()
	slog.SetDefault(slog.New(slog.NewTextHandler(log, nil)))

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer stop()
	slog.Info("started", "version", version.Number)
	signs.Agents.Leave(home)
	defer signs.Agents.Leave(home)
	if err := serve(ctx, home); err != nil {
		slog.Error("stopped", "error", err)
		return err
	}
	slog.Info("stopped")
	return nil
}
