package tune

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/text"
)

const (
	spaceVersion  = 1
	maxSpaceBytes = 1 << 20
)

// What a choice is made for.
const (
	wholeBuild   = "build"
	eachFile     = "file"
	eachFunction = "function"
)

//go:embed space.toml
var stockSpace []byte

// A choice is one thing to try in a real build. docs/tuning.md describes its fields.
type choice struct {
	name, group, scope string
	with, objectives   []string

	flags, linkFlags []string
	late             bool
	lto              string
	profile          bool
	attribute        string
	middle, after    []pipeline.Step

	isStock bool
}

// A Space lists the choices of a real build, the likeliest first.
type Space struct{ choices []*choice }

// LoadSpace returns the stock space, extended by the files at paths.
func LoadSpace(paths ...string) (*Space, error) {
	s := &Space{}
	if err := s.extend("stock space.toml", stockSpace); err != nil {
		return nil, err
	}
	for _, c := range s.choices {
		c.isStock = true
	}
	for _, path := range paths {
		data, err := files.Read(path, maxSpaceBytes)
		if err != nil {
			return nil, err
		}
		if err := s.extend(path, data); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// extend puts a file's choices first, in place of any with the same names.
func (s *Space) extend(path string, data []byte) error {
	top, err := files.DecodeTOML(path, data)
	if err != nil {
		return err
	}
	c := new(files.Checker)
	if version := files.As[int64](c, "version", top["version"]); top["version"] != nil && version != spaceVersion {
		c.Fail("version", "this llpass reads version %d, not %d", spaceVersion, version)
	}
	c.Table("", top, "version", "leave-out", "choices")
	var added []*choice
	replaced := map[string]bool{}
	for i, table := range c.List("choices", top["choices"]) {
		at := fmt.Sprintf("choices[%d]", i)
		next := decodeChoice(c, at, table)
		if replaced[next.name] {
			c.Fail(at, "two choices are named %q", next.name)
		}
		replaced[next.name] = true
		added = append(added, next)
	}
	names := s.names()
	for _, next := range added {
		for _, name := range next.with {
			if !replaced[name] && !slices.Contains(names, name) {
				c.Fail("choices", "%s goes with the unknown choice %q%s", next.name, name, text.Hint(name, names))
			}
		}
	}
	for _, name := range c.Strings("leave-out", top["leave-out"]) {
		if !slices.Contains(names, name) {
			c.Fail("leave-out", "unknown choice %q%s", name, text.Hint(name, names))
		}
		replaced[name] = true
	}
	if c.Err != nil {
		return fmt.Errorf("%s: %w", path, c.Err)
	}
	s.choices = append(added, slices.DeleteFunc(s.choices, func(old *choice) bool { return replaced[old.name] })...)
	return nil
}

func decodeChoice(c *files.Checker, at string, value any) *choice {
	t := c.Table(at, value, "name", "group", "scope", "with", "objectives", "flags", "link-flags", "late", "lto", "profile", "attribute", "middle", "after")
	word := func(key string) string { return files.As[string](c, at+"."+key, t[key]) }
	words := func(key string) []string { return c.Strings(at+"."+key, t[key]) }
	steps := func(key string) []pipeline.Step {
		parsed, err := pipeline.Parse(strings.Join(words(key), ","))
		if err != nil {
			c.Fail(at+"."+key, "%w", err)
		}
		return parsed
	}
	decoded := &choice{
		name:       word("name"),
		group:      cmp.Or(word("group"), word("name")),
		scope:      cmp.Or(word("scope"), eachFile),
		with:       words("with"),
		objectives: words("objectives"),
		flags:      words("flags"),
		linkFlags:  words("link-flags"),
		late:       files.As[bool](c, at+".late", t["late"]),
		lto:        word("lto"),
		profile:    files.As[bool](c, at+".profile", t["profile"]),
		attribute:  word("attribute"),
		middle:     steps("middle"),
		after:      steps("after"),
	}
	if t["objectives"] == nil {
		decoded.objectives = []string{Instructions, Cycles}
	}
	if problem := decoded.problem(); problem != "" {
		c.Fail(at, "%s", problem)
	}
	return decoded
}

func (c *choice) problem() string {
	const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	switch {
	case c.name == "" || strings.Trim(c.name, nameCharacters) != "":
		return "want a name of letters, digits and hyphens"
	case c.scope != wholeBuild && c.scope != eachFile && c.scope != eachFunction:
		return fmt.Sprintf("want the scope %q, %q or %q", wholeBuild, eachFile, eachFunction)
	case c.scope != wholeBuild && (c.lto != "" || c.profile || c.linkFlags != nil || c.with != nil):
		return fmt.Sprintf("lto, profile, link-flags and with need scope = %q", wholeBuild)
	case c.scope != eachFunction && c.attribute != "", c.scope == eachFunction && c.flags != nil:
		return fmt.Sprintf("scope = %q takes an attribute or steps, and no other scope takes an attribute", eachFunction)
	}
	for _, objective := range c.objectives {
		if !slices.Contains(Metrics(), objective) {
			return fmt.Sprintf("unknown objective %q%s", objective, text.Hint(objective, Metrics()))
		}
	}
	return ""
}

func (s *Space) names() []string {
	var names []string
	for _, c := range s.choices {
		names = append(names, c.name)
	}
	return names
}

// describe spells all that the choices do, to tell one space from another.
func describe(choices []*choice) string {
	var b strings.Builder
	for _, c := range choices {
		fmt.Fprintf(&b, "%+v\n", *c)
	}
	return b.String()
}
