package main

import (
	"context"
	"flag"
	"fmt"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"

	"github.com/llpass/llpass/internal/driver/link"
	"github.com/llpass/llpass/internal/tool/scaffold"
)

var newCommand = &command{
	name:    "new",
	args:    "NAME",
	summary: "Write a working plugin to the folder NAME",
	help: "The folder is a Go module with a pass, a test and a copy of the framework.\n" +
		"There, \"go test\" tests the pass and \"go build\" makes llpass-NAME.",
	setup: func(fs *flag.FlagSet) action {
		module := fs.Bool("module", false, "start with a pass on the whole module, which can add functions and constructors")
		return func(_ context.Context, in *invocation) error {
			if len(in.args) != 1 || len(in.rest) > 0 {
				return usagef("give one name for the new pass")
			}
			dir, name := in.args[0], filepath.Base(in.args[0])
			if err := scaffold.CheckName(name); err != nil {
				return usageError{err}
			}
			kind := scaffold.FuncPass
			if *module {
				kind = scaffold.ModulePass
			}
			if err := scaffold.Create(dir, name, kind, link.Sources); err != nil {
				return err
			}
			_, err := fmt.Fprintf(in.stdout, "The pass is in %s. Next: %s && go test && go build\n",
				filepath.Join(dir, "main.go"), shellescape.QuoteCommand([]string{"cd", dir}))
			return err
		}
	},
}
