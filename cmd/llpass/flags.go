package main

import (
	"flag"
	"strings"

	"github.com/llpass/llpass/internal/sys/text"
)

// parseFlags sets the flags in fs and leaves the other arguments in in. Unlike
// fs.Parse, it lets flags follow file names, as opt does.
func (c *command) parseFlags(fs *flag.FlagSet, args []string, in *invocation) error {
	for len(args) > 0 {
		arg := args[0]
		isFlag := len(arg) > 1 && arg[0] == '-'
		switch {
		case c.launcher && arg == "--":
			in.args = args[1:]
			return nil
		case c.launcher && !isFlag:
			in.args = args
			return nil
		case arg == "--":
			in.rest = args[1:]
			return nil
		}
		if args = args[1:]; !isFlag {
			in.args = append(in.args, arg)
			continue
		}
		spelled := strings.TrimPrefix(arg[1:], "-")
		name, value, hasValue := strings.Cut(spelled, "=")
		f := fs.Lookup(name)
		switch {
		case f == nil && (name == "h" || name == "help"):
			return flag.ErrHelp
		case f == nil && c.passFlags:
			in.passFlags = append(in.passFlags, spelled)
			continue
		case f == nil:
			return unknownFlag(name, flagNames(fs))
		case hasValue:
		case isBoolFlag(f):
			value = "true"
		case len(args) == 0:
			return usagef("flag -%s needs a value", name)
		default:
			value, args = args[0], args[1:]
		}
		if err := fs.Set(name, value); err != nil {
			return usagef("bad value %q for -%s: %v", value, name, err)
		}
	}
	return nil
}

func unknownFlag(name string, known []string) error {
	if nearest := text.Nearest(name, known); nearest != "" {
		return usagef("unknown flag -%s (did you mean -%s?)", name, nearest)
	}
	return usagef("unknown flag -%s", name)
}

func isBoolFlag(f *flag.Flag) bool {
	b, ok := f.Value.(interface{ IsBoolFlag() bool })
	return ok && b.IsBoolFlag()
}

func flagNames(fs *flag.FlagSet) []string {
	var names []string
	fs.VisitAll(func(f *flag.Flag) { names = append(names, f.Name) })
	return names
}

// A listFlag collects the comma-separated values of a flag that may be repeated.
type listFlag []string

func (l *listFlag) String() string { return strings.Join(*l, ",") }

func (l *listFlag) Set(value string) error {
	*l = append(*l, strings.FieldsFunc(value, func(r rune) bool { return r == ',' })...)
	return nil
}
