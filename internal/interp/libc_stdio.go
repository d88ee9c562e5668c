package interp

import (
	"bufio"
	"strings"
)

// The descriptors of the streams, and what stdio returns at the end of input.
const (
	stdin = iota
	stdout
	stderr

	endOfFile = -1
)

const maxPending = 1 << 14

func (m *machine) output(stream int, text []byte) {
	m.spend(uint64(len(text)) * bytesPerStep / 8)
	switch {
	case stream == stdout && m.options.Stdout != nil:
		if m.libc.pending = append(m.libc.pending, text...); len(m.libc.pending) > maxPending {
			m.flush()
		}
	case stream == stderr && m.options.Stderr != nil:
		m.flush()
		_, _ = m.options.Stderr.Write(text)
	}
}

// flush writes what is pending. Like most programs, it takes no notice of failure.
func (m *machine) flush() {
	if len(m.libc.pending) > 0 {
		_, _ = m.options.Stdout.Write(m.libc.pending)
		m.libc.pending = m.libc.pending[:0]
	}
}

// stream returns the descriptor of the FILE in argument i.
func (c *hostCall) stream(i int) int {
	for stream, name := range [...]string{"libc.stdin", "libc.stdout", "libc.stderr"} {
		if o := c.globals[name]; o != nil && o.base == c.arg(i) {
			return stream
		}
	}
	stop(Unsupported, "@%s on anything but the standard streams", c.name)
	return 0
}

func (c *hostCall) print(stream int, text []byte) cell {
	c.output(stream, text)
	return integer(len(text))
}

func outputBuiltin(name string) builtin {
	switch name = strings.TrimSuffix(name, "_unlocked"); name {
	case "putchar":
		return func(c *hostCall) cell { return c.putc(stdout) }
	case "putc", "fputc":
		return func(c *hostCall) cell { return c.putc(c.stream(1)) }
	case "puts":
		return func(c *hostCall) cell { return c.print(stdout, []byte(c.string(0)+"\n")) }
	case "fputs":
		return func(c *hostCall) cell {
			c.print(c.stream(1), c.cString(c.arg(0), noLimit))
			return integer(1)
		}
	case "fwrite":
		return func(c *hostCall) cell {
			c.print(c.stream(3), c.definedBytes(c.arg(0), saturatingProduct(c.arg(1), c.arg(2))))
			return integer(c.arg(2) * min(c.arg(1), 1))
		}
	case "write":
		return func(c *hostCall) cell {
			if c.int(0) != stdout && c.int(0) != stderr {
				return integer(-1)
			}
			return c.print(c.int(0), c.definedBytes(c.arg(1), c.arg(2)))
		}
	case "fflush", "fclose", "setvbuf", "setbuf", "ferror", "clearerr", "isatty":
		return returning(0)
	case "fileno":
		return func(c *hostCall) cell { return integer(c.stream(0)) }
	}
	return printfBuiltin(name)
}

func (c *hostCall) putc(stream int) cell {
	c.output(stream, []byte{byte(c.arg(0))})
	return integer(c.arg(0) & 0xff)
}

func (m *machine) input() *bufio.Reader {
	if m.libc.input == nil {
		if m.libc.input = bufio.NewReader(strings.NewReader("")); m.options.Stdin != nil {
			m.libc.input.Reset(m.options.Stdin)
		}
	}
	if m.libc.input.Buffered() == 0 {
		m.flush() // a prompt should show before the wait
	}
	return m.libc.input
}

func (m *machine) getchar() int {
	b, err := m.input().ReadByte()
	if err != nil {
		m.libc.atEOF = true
		return endOfFile
	}
	return int(b)
}

// readUpTo reads at most limit bytes, and stops after the byte last.
func (m *machine) readUpTo(limit uint64, last int) (text []byte) {
	for uint64(len(text)) < min(limit, m.maxSize()) {
		b := m.getchar()
		if b == endOfFile {
			break
		}
		if text = append(text, byte(b)); b == last {
			break
		}
	}
	return text
}

func inputBuiltin(name string) builtin {
	switch name = strings.TrimSuffix(name, "_unlocked"); name {
	case "getchar", "getc", "fgetc":
		return func(c *hostCall) cell { return integer(c.getchar()) }
	case "ungetc":
		return func(c *hostCall) cell {
			if c.int(0) == endOfFile || c.input().UnreadByte() != nil {
				return integer(endOfFile)
			}
			if next, _ := c.input().Peek(1); next[0] != byte(c.arg(0)) {
				stop(Unsupported, "ungetc of a byte other than the last one read")
			}
			return integer(c.arg(0) & 0xff)
		}
	case "feof":
		return func(c *hostCall) cell { return boolCell(c.libc.atEOF) }
	case "fgets":
		return func(c *hostCall) cell {
			line := c.readUpTo(uint64(max(c.int(1)-1, 0)), '\n')
			if len(line) == 0 {
				return cell{}
			}
			c.storeString(c.arg(0), line)
			return c.cell(0)
		}
	case "fread":
		return func(c *hostCall) cell {
			text := c.readUpTo(saturatingProduct(c.arg(1), c.arg(2)), endOfFile)
			c.storeBytes(c.arg(0), text)
			return integer(uint64(len(text)) / max(c.arg(1), 1))
		}
	case "read":
		return func(c *hostCall) cell {
			if c.int(0) != stdin {
				return integer(-1)
			}
			text := c.readUpTo(c.arg(2), endOfFile)
			c.storeBytes(c.arg(1), text)
			return integer(len(text))
		}
	case "sscanf":
		return func(c *hostCall) cell { return integer(c.scanf(c.cursorAt(c.arg(0)), c.string(1), c.variadic(2))) }
	case "scanf":
		return func(c *hostCall) cell { return c.scanInput(0) }
	case "fscanf":
		return func(c *hostCall) cell { return c.scanInput(1) }
	}
	return nil
}

func (c *hostCall) scanInput(format int) cell {
	text := &cursor{peek: func(i int) int {
		ahead, err := c.input().Peek(i + 1)
		if err != nil {
			c.libc.atEOF = true
			return 0
		}
		return int(ahead[i])
	}}
	count := c.scanf(text, c.string(format), c.variadic(format+1))
	_, _ = c.input().Discard(text.at)
	return integer(count)
}
