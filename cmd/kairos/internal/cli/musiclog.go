package cli

type musicLogCmd struct{}
