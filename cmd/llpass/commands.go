package main

// commands lists the subcommands in the order of the help text.
func commands() []*command {
	return []*command{
		optCommand,
		benchCommand,
		workerCommand,
		ccCommand,
		cargoCommand,
		shimCommand,
		listCommand,
		serveCommand,
		completionCommand,
		versionCommand,
	}
}
