package main

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/llpass/llpass"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/protocol/wire"
	"github.com/llpass/llpass/internal/testing/testenv"
	"github.com/llpass/llpass/internal/tool/bundled"
)

var release = flag.Bool("release", false, "add new names to "+releasedFile)

// releasedFile has a line for everything that users may rely on. Lines are never removed or changed.
const releasedFile = "testdata/released.txt"

func TestReleasedNamesStay(t *testing.T) {
	text, err := os.ReadFile(releasedFile)
	if err != nil {
		t.Fatal(err)
	}
	released := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	now := surface{}
	now.addGo(t)
	now.addCommands()
	now.addPasses()
	now.addProtocol(wire.File_plugin_proto)
	for _, line := range released {
		if key, ok := strings.CutPrefix(line, "toml "); ok {
			checkTOMLKey(t, key)
		} else if !now[line] {
			t.Errorf("released, but gone or changed: %s", line)
		}
		delete(now, line)
	}
	added := slices.Sorted(maps.Keys(now))
	if *release {
		all := slices.Sorted(slices.Values(append(released, added...)))
		if err := os.WriteFile(releasedFile, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if len(added) > 0 {
		t.Errorf("these are new; if they are to stay for good, run go test -run Released -release here:\n%s", strings.Join(added, "\n"))
	}
}

// checkTOMLKey takes a file on one line, with a semicolon for each line break.
func checkTOMLKey(t *testing.T, sample string) {
	if _, err := pipeline.Decode("released.toml", []byte(strings.ReplaceAll(sample, "; ", "\n"))); err != nil {
		t.Errorf("released, but refused: %s: %v", sample, err)
	}
}

// A surface is a set of lines, each of which spells out one promise.
type surface map[string]bool

func (s surface) add(format string, args ...any) { s[fmt.Sprintf(format, args...)] = true }

func (s surface) addCommands() {
	for _, c := range commands() {
		if c.hidden && c != serveCommand { // only llpass itself runs these
			continue
		}
		s.add("command %s", c.name)
		fs := flag.NewFlagSet(c.name, flag.ContinueOnError)
		c.setup(fs)
		fs.VisitAll(func(f *flag.Flag) {
			if isBoolFlag(f) {
				s.add("command %s -%s", c.name, f.Name)
			} else {
				s.add("command %s -%s VALUE", c.name, f.Name)
			}
		})
	}
}

func (s surface) addPasses() {
	for _, p := range bundled.Passes() {
		s.add("pass %s", p.Name)
		for _, alias := range p.Aliases {
			s.add("pass %s alias %s", p.Name, alias)
		}
		for _, o := range p.Options {
			s.add("pass %s option %s %s", p.Name, o.Name(), [...]string{1: "bool", "int", "string"}[o.Kind()])
		}
	}
	for name := range llpass.Stock().Pipelines {
		s.add("pipeline %s", name)
	}
}

func (s surface) addProtocol(file protoreflect.FileDescriptor) {
	for i := range file.Messages().Len() {
		fields := file.Messages().Get(i).Fields()
		for j := range fields.Len() {
			f := fields.Get(j)
			kind := f.Kind().String()
			if f.Message() != nil {
				kind = string(f.Message().Name())
			} else if f.Enum() != nil {
				kind = string(f.Enum().Name())
			}
			s.add("protocol %s = %d %s %s", f.FullName(), f.Number(), f.Cardinality(), kind)
		}
	}
	for i := range file.Enums().Len() {
		values := file.Enums().Get(i).Values()
		for j := range values.Len() {
			s.add("protocol %s = %d", values.Get(j).FullName(), values.Get(j).Number())
		}
	}
	methods := file.Services().Get(0).Methods()
	for i := range methods.Len() {
		m := methods.Get(i)
		s.add("protocol %s(%s) %s streaming=%t", m.FullName(), m.Input().Name(), m.Output().Name(), m.IsStreamingClient())
	}
	s.add("protocol handshake %s=%s", wire.Handshake.MagicCookieKey, wire.Handshake.MagicCookieValue)
}

// addGo adds the exported names of every package that another module can import.
func (s surface) addGo(t *testing.T) {
	list := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Name}} {{.Export}}", ".", "./bench", "./framework/...", "./plugins/...")
	list.Dir = testenv.Root(t)
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	compiled, public := map[string]string{}, []string(nil)
	for line := range strings.Lines(string(out)) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3)
		path := fields[0]
		if compiled[path] = fields[2]; strings.HasPrefix(path, "github.com/llpass/") && !strings.Contains(path, "/internal/") && fields[1] != "main" {
			public = append(public, path)
		}
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	leak := regexp.MustCompile(`/internal/|grpc|protobuf|toml|hashicorp`)
	for _, path := range public {
		pkg, err := packages.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			s.addObject(pkg.Name()+".", pkg.Scope().Lookup(name), func(used *types.Package) string {
				if leak.MatchString(used.Path()) {
					t.Errorf("%s.%s shows a type of %s", path, name, used.Path())
				}
				return used.Name()
			})
		}
	}
}

func (s surface) addObject(prefix string, object types.Object, qualify types.Qualifier) {
	if !object.Exported() {
		return
	}
	name := prefix + object.Name()
	switch object := object.(type) {
	case *types.Const:
		s.add("go const %s %s", name, spell(object.Type(), qualify))
	case *types.Var:
		s.add("go var %s %s", name, spell(object.Type(), qualify))
	case *types.Func:
		s.add("go func %s %s", name, spell(object.Type(), qualify))
	case *types.TypeName:
		t := object.Type()
		if fields, ok := t.Underlying().(*types.Struct); ok {
			s.add("go type %s struct", name)
			for field := range fields.Fields() {
				s.addObject(name+".", field, qualify)
			}
		} else if _, ok := t.Underlying().(*types.Interface); ok {
			s.add("go type %s interface", name)
		} else {
			s.add("go type %s %s", name, spell(t.Underlying(), qualify))
		}
		for _, receiver := range []types.Type{t, types.NewPointer(t)} {
			for method := range types.NewMethodSet(receiver).Methods() {
				s.addObject(name+".", method.Obj(), qualify)
			}
		}
	}
}

// spell leaves out the names of parameters, which may change.
func spell(t types.Type, qualify types.Qualifier) string {
	signature, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, qualify)
	}
	list := func(vars *types.Tuple) string {
		var parts []string
		for v := range vars.Variables() {
			parts = append(parts, spell(v.Type(), qualify))
		}
		return strings.Join(parts, ", ")
	}
	params := list(signature.Params())
	if signature.Variadic() {
		params += "..."
	}
	return fmt.Sprintf("func(%s) (%s)", params, list(signature.Results()))
}
