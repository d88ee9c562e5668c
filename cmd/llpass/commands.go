package main

// commands lists the subcommands in the order of the help text.
func commands() []*command {
	return []*command{
		optCommand,
		runCommand,
		checkCommand,
		proveCommand,
		reduceCommand,
		reduceTestCommand,
		benchCommand,
		tuneCommand,
		workerCommand,
		reportCommand,
		ccCommand,
		cargoCommand,
		wrapperCommand,
		stageCommand,
		listCommand,
		newCommand,
		serveCommand,
		servePipeCommand,
		completionCommand,
		versionCommand,
	}
}
