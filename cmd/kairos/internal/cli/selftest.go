package cli

type selftestCmd struct{}
