package suite

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// realName stands for the suite of published projects.
const realName = "real"

// workloads holds a main program for each project. The projects' own sources are fetched.
//
//go:embed real
var workloads embed.FS

// A project is a published library or interpreter. Its sources are unpacked in src.
type project struct {
	name    string
	archive Archive
	build   string
	// input makes the measured input, or with training the other one.
	input func(training bool) []byte
}

// projects are those of Debian 12, without its patches. Seeds of hash tables are fixed, so that counts repeat.
func projects() []project {
	return []project{
		{
			"zlib", release("zlib", "1.2.13.dfsg.orig.tar.bz2", "71feb7947e3c00ef125f83b79a4e529bde31171e5babe48b391f06758d1ab0a1", "*.[ch]"),
			buildC("zlib", "", inSrc("adler32 compress crc32 deflate inffast inflate inftrees trees uncompr zutil")),
			generated((*generator).text, 250_000),
		},
		{
			"bzip2", release("bzip2", "1.0.8.orig.tar.gz", "ab5a03176ee106d3f0fa90e381da478ddae405918153cca248e682cd0c4a2269", "*.[ch]"),
			buildC("bzip2", "", inSrc("blocksort bzlib compress crctable decompress huffman randtable")),
			generated((*generator).text, 130_000),
		},
		{
			"lz4", release("lz4", "1.9.4.orig.tar.gz", "0b0e3aa07c8c063ddf40b082bdf7e37a1562bda40a0ff5272957f3e987e0e54b", "lib/lz4*.[ch]"),
			buildC("lz4", "-Isrc/lib", inSrc("lib/lz4 lib/lz4hc")),
			generated((*generator).text, 400_000),
		},
		{
			"expat", release("expat", "2.5.0.orig.tar.gz", "ab00ee05c7067fd10a35c5d2a4922ebba746ddd50ff83b79c828da17bbdf1757", "expat/lib"),
			"printf '#define %s\\n' 'BYTEORDER 1234' 'XML_NS 1' 'XML_DTD 1' 'XML_GE 1' 'XML_CONTEXT_BYTES 1024' 'XML_DEV_URANDOM 1' >src/expat_config.h\n" +
				buildC("expat", "-Isrc/expat/lib", "$(ls src/expat/lib/*.c | grep -E '/(xmlparse|xmlrole|xmltok|random_dev_urandom)\\.c')"),
			generated((*generator).xml, 700_000),
		},
		{
			"yaml", release("libyaml", "0.2.5.orig.tar.gz", "fa240dbf262be053f3898006d502d514936c818e422afdcf33921c63bed9bf2e", "include", "src"),
			"printf '#define YAML_VERSION_%s\\n' 'MAJOR 0' 'MINOR 2' 'PATCH 5' 'STRING \"0.2.5\"' >src/config.h\n" +
				buildC("yaml", "-Isrc/include -DHAVE_CONFIG_H", inSrc("src/api src/emitter src/parser src/reader src/scanner src/writer")),
			generated((*generator).yaml, 150_000),
		},
		{
			"lua", release("lua5.4", "5.4.4.orig.tar.gz", "164c7849653b80ae67bec4b7473b884bf5cc8d2dca05653475ec2ed27b9ebf61", "src"),
			"rm src/src/lua.c src/src/luac.c\n" +
				buildC("lua", "-Isrc/src '-Dluai_makeseed(L)=1' '-Dl_randomizePivot()=1'", "src/src/*.c"),
			luaScript,
		},
		{
			"tinyxml2", release("tinyxml2", "9.0.0+dfsg.orig.tar.xz", "96510f47a5db537f70dff3e83dd71fd2180cbba4aa76c589a549467e7f34bc9b", "tinyxml2.*"),
			buildCXX("tinyxml2", "src/tinyxml2.cpp"),
			generated((*generator).xml, 500_000),
		},
		{
			"double-conversion", release("double-conversion", "3.2.1.orig.tar.gz", "e40d236343cad807e83d192265f139481c51fc83a1c49e406ac6ce0a0ba7cd35", "double-conversion"),
			buildCXX("double-conversion", "src/double-conversion/*.cc"),
			generated((*generator).numbers, 80_000),
		},
		{
			"base64", crate("base64", "0.13.0-1", "a1de922bb3fd81c6d5ce14b28b35734468423c85a82019298106c4c1f057220c"),
			buildRust("base64"), generated((*generator).text, 400_000),
		},
		{
			"strsim", crate("strsim", "0.10.0-1", "6b676122f64f7c2d3d130db4e367b4fdaaf7c61b65a024110cbe99814471a3a1"),
			buildRust("strsim"), generated((*generator).phrases, 8_000),
		},
		{
			"weezl", crate("weezl", "0.1.5-1+b1", "8d62054b45d6bbafe53857e737a4388109704171f07ac539860b7b6f8809bcc2"),
			buildRust("weezl"), generated((*generator).text, 300_000),
		},
	}
}

// realPrograms returns the projects, less those in Rust if there is no rustc.
func realPrograms() []*Program {
	embedded, _ := fs.Sub(workloads, "real") // fails only on an invalid name
	_, noRust := exec.LookPath(cmp.Or(os.Getenv("RUSTC"), "rustc"))
	var programs []*Program
	for _, p := range projects() {
		if p.archive.isCrate && noRust != nil {
			continue
		}
		programs = append(programs, &Program{
			Name: p.name, Archives: []*Archive{&p.archive}, Embedded: embedded, Build: p.build, Run: "program",
			Workload: Workload{Input: p.input(false), Status: new(0)},
			Train:    &Workload{Input: p.input(true), Status: new(0)},
		})
	}
	slices.SortFunc(programs, func(a, b *Program) int { return cmp.Compare(a.Name, b.Name) })
	return programs
}

func release(pkg, suffix, sum string, keep ...string) Archive {
	return Archive{File: pkg + "_" + suffix, Debian: pkg, SHA256: sum, Into: "src", Keep: keep, anyRelease: true}
}

// crate returns the package in which Debian ships a crate's sources.
func crate(name, version, sum string) Archive {
	a := release("librust-"+name+"-dev", version+"_amd64.deb", sum)
	a.isCrate = true
	return a
}

func inSrc(stems string) string { return "src/" + strings.ReplaceAll(stems, " ", ".c src/") + ".c" }

func buildC(name, flags, sources string) string {
	return fmt.Sprintf("$CC -O2 -w -Isrc %s %s %s.c -lm -o program", flags, sources, name)
}

func buildCXX(name, sources string) string {
	return fmt.Sprintf("$CXX -O2 -w -std=c++17 -Isrc %s %s.cpp -o program", sources, name)
}

// buildRust does what cargo build --release does, with one codegen unit.
func buildRust(name string) string {
	const rustc = "$RUSTC -Copt-level=3 -Ccodegen-units=1 --cap-lints=allow"
	return fmt.Sprintf(`%[1]s --edition=2018 --crate-type=rlib --crate-name=%[2]s --cfg 'feature="std"' --cfg 'feature="alloc"' src/src/lib.rs
%[1]s --edition=2021 -Cstrip=debuginfo --crate-name=program --extern %[2]s=lib%[2]s.rlib %[2]s.rs`, rustc, name)
}

func luaScript(training bool) []byte {
	name := "real/lua.lua"
	if training {
		name = "real/lua-train.lua"
	}
	script, _ := workloads.ReadFile(name)
	return script
}
