package interp

import (
	"bufio"
	"cmp"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// The library behaves as glibc does in the C locale, in a process that has no files, no
// environment and a clock that stands still. Where C leaves a result open, it gives glibc's.

type libcState struct {
	pending []byte // output that has yet to be written to Options.Stdout
	input   *bufio.Reader
	atEOF   bool
	atExit  []exitHandler
	random  *randomState
	token   uint64 // where strtok goes on
}

type exitHandler struct {
	fn  *function
	arg cell
}

// findBuiltin returns the library's function of that name, or nil.
func findBuiltin(name string) builtin {
	name = strings.TrimPrefix(name, "\x01_") // Darwin's way to name a symbol exactly
	name = strings.TrimPrefix(strings.TrimPrefix(name, "__isoc99_"), "__isoc23_")
	for _, find := range [...]func(string) builtin{
		heapBuiltin, processBuiltin, utilityBuiltin, stringBuiltin, characterBuiltin,
		numberBuiltin, outputBuiltin, inputBuiltin, mathBuiltin, unwindBuiltin,
	} {
		if b := find(name); b != nil {
			return b
		}
	}
	return nil
}

func returning(x int) builtin { return func(*hostCall) cell { return integer(x) } }

// impossibleSize is the least that malloc refuses. Less than that runs into the limit on memory.
const impossibleSize = 1 << 47

func (m *machine) malloc(size uint64) cell {
	if size >= impossibleSize {
		return cell{}
	}
	return integer(m.allocate(size).base)
}

func malloc(c *hostCall) cell { return c.malloc(c.arg(0)) }

func free(c *hostCall) cell {
	c.free(c.arg(0))
	return cell{}
}

func heapBuiltin(name string) builtin {
	switch name {
	case "malloc", "valloc", "_Znwm", "_Znam", "_Znwj", "_Znaj", "_ZnwmSt11align_val_t", "_ZnamSt11align_val_t",
		"_ZnwmRKSt9nothrow_t", "_ZnamRKSt9nothrow_t":
		return malloc
	case "aligned_alloc", "memalign":
		return func(c *hostCall) cell { return c.malloc(c.arg(1)) }
	case "posix_memalign":
		return func(c *hostCall) cell {
			c.storeInt(c.arg(0), c.pointerSize(), c.allocate(c.arg(2)).base)
			return cell{}
		}
	case "calloc":
		return func(c *hostCall) cell {
			p := c.malloc(saturatingProduct(c.arg(0), c.arg(1)))
			c.objectAt(p.bits).fill(cell{})
			return p
		}
	case "realloc":
		return realloc
	case "free":
		return free
	}
	if strings.HasPrefix(name, "_ZdlPv") || strings.HasPrefix(name, "_ZdaPv") {
		return free
	}
	return nil
}

func realloc(c *hostCall) cell {
	address, size := c.arg(0), c.arg(1)
	if address == 0 {
		return c.malloc(size)
	}
	if size == 0 {
		return free(c)
	}
	old, p := c.heapBlock(address), c.malloc(size)
	if p.bits != 0 {
		c.objectAt(p.bits).copyFrom(old.bytesAt)
		c.free(address)
	}
	return p
}

func processBuiltin(name string) builtin {
	switch name {
	case "exit":
		return func(c *hostCall) cell { return c.exit(c.int(0)) }
	case "_exit", "_Exit", "quick_exit":
		return func(c *hostCall) cell { panic(exitStatus(c.int(0))) }
	case "abort", "_ZSt9terminatev", "__cxa_pure_virtual", "__stack_chk_fail":
		return func(c *hostCall) cell {
			stop(Aborted, "@%s is called", c.name)
			return cell{}
		}
	case "__assert_fail":
		return func(c *hostCall) cell {
			stop(Aborted, "%s:%d: the assertion %s fails", c.string(1), c.int(2), c.string(0))
			return cell{}
		}
	case "atexit", "__cxa_atexit":
		return func(c *hostCall) cell {
			c.libc.atExit = append(c.libc.atExit, exitHandler{c.functionAt(c.cell(0)), c.args[min(1, len(c.args)-1)]})
			return cell{}
		}
	case "__cxa_guard_acquire":
		return func(c *hostCall) cell { return boolCell(c.loadInt(c.arg(0), 1) == 0) }
	case "__cxa_guard_release":
		return func(c *hostCall) cell {
			c.storeInt(c.arg(0), 1, 1)
			return cell{}
		}
	case "__errno_location", "__error":
		return func(c *hostCall) cell { return integer(c.external(errnoName).base) }
	case "getenv", "clock", "signal", "__cxa_guard_abort":
		return returning(0)
	case "time":
		return func(c *hostCall) cell { return c.clearIfGiven(0, 1) }
	case "gettimeofday":
		return func(c *hostCall) cell { return c.clearIfGiven(0, 2) }
	case "clock_gettime":
		return func(c *hostCall) cell { return c.clearIfGiven(1, 2) }
	}
	return nil
}

func (c *hostCall) clearIfGiven(i, words int) cell {
	if c.arg(i) != 0 {
		c.setMemory(c.cell(i), cell{}, uint64(words*c.pointerSize()))
	}
	return cell{}
}

func (m *machine) exit(status int) cell {
	for n := len(m.libc.atExit); n > 0; n = len(m.libc.atExit) {
		handler := m.libc.atExit[n-1]
		m.libc.atExit = m.libc.atExit[:n-1]
		m.callBack(handler.fn, handler.arg)
	}
	for _, destructor := range slices.Backward(m.structors("llvm.global_dtors")) {
		m.callBack(destructor)
	}
	panic(exitStatus(status & 0xff))
}

// structors returns the functions in a list of constructors or destructors, by priority.
func (m *machine) structors(name string) (functions []*function) {
	g := m.module.Global(name)
	if g == nil || g.Init() == nil || g.Init().Type().Kind() != ir.ArrayKind {
		return nil
	}
	var entries [][]cell
	for i := range g.Init().Type().Len() {
		if entry := m.constant(g.Init().Elem(i)); len(entry) >= 2 && entry[1].bits != 0 {
			entries = append(entries, entry)
		}
	}
	slices.SortStableFunc(entries, func(a, b []cell) int { return cmp.Compare(a[0].bits, b[0].bits) })
	for _, entry := range entries {
		functions = append(functions, m.functionAt(entry[1]))
	}
	return functions
}

const errnoName = "libc.errno"

func (m *machine) setErrno(code uint64) { m.storeInt(m.external(errnoName).base, 4, code) }

// fillLibraryVariable reports whether a variable is the library's, and fills it if so.
func (m *machine) fillLibraryVariable(name string, to bytesAt) bool {
	switch name {
	case "stdin", "stdout", "stderr", "__stdinp", "__stdoutp", "__stderrp":
		stream := strings.TrimSuffix(strings.TrimPrefix(name, "__"), "p")
		to.setCell(0, m.pointerSize(), integer(m.external("libc."+stream).base))
	case errnoName, virtualName, "__libc_single_threaded":
	default:
		return m.fillCharacterTable(name, to)
	}
	return true
}

func utilityBuiltin(name string) builtin {
	switch name {
	case "abs":
		return func(c *hostCall) cell { return integer(max(c.int(0), -c.int(0))) }
	case "labs", "llabs", "imaxabs":
		return func(c *hostCall) cell {
			n := int64(c.arg(0))
			if name == "labs" {
				n = signExtend(c.arg(0), c.pointerBits)
			}
			return integer(max(n, -n))
		}
	case "rand", "random":
		return func(c *hostCall) cell {
			if c.libc.random == nil {
				c.libc.random = newRandom(1)
			}
			return integer(uint64(c.libc.random.next()))
		}
	case "srand", "srandom":
		return func(c *hostCall) cell {
			c.libc.random = newRandom(int32(c.arg(0)))
			return cell{}
		}
	case "qsort":
		return qsort
	case "bsearch":
		return bsearch
	}
	return nil
}

// randomState is an additive generator with lags of 3 and 31, which gives glibc's sequence.
type randomState struct {
	history [31]uint32
	at      int
}

func newRandom(seed int32) *randomState {
	const multiplier, modulus, discarded = 16807, 1<<31 - 1, 310
	r := &randomState{at: 3}
	x := int64(cmp.Or(seed, 1))
	for i := range r.history {
		r.history[i] = uint32(x)
		x = (x*multiplier%modulus + modulus) % modulus
	}
	for range discarded {
		r.next()
	}
	return r
}

func (r *randomState) next() uint32 {
	n := len(r.history)
	r.history[r.at] += r.history[(r.at+n-3)%n]
	x := r.history[r.at] >> 1
	r.at = (r.at + 1) % n
	return x
}

// order calls a comparison function of the program.
func (c *hostCall) order(compare *function, x, y uint64) int {
	c.poll()
	result := c.callBack(compare, integer(x), integer(y))
	if len(result) == 0 || result[0].undef != 0 {
		stop(Undefined, "@%s does not give a defined order", compare.name)
	}
	return int(int32(result[0].bits))
}

func qsort(c *hostCall) cell {
	base, count, size := c.arg(0), c.arg(1), c.arg(2)
	if count < 2 || size == 0 {
		return cell{}
	}
	old, compare := c.read(base, saturatingProduct(count, size)).clone(), c.functionAt(c.cell(3))
	offsets := make([]uint64, count)
	for i := range offsets {
		offsets[i] = uint64(i) * size
	}
	slices.SortStableFunc(offsets, func(x, y uint64) int { return c.order(compare, base+x, base+y) })
	sorted := c.write(base, count*size)
	for i, offset := range offsets {
		sorted.slice(uint64(i)*size, size).copyFrom(old.slice(offset, size))
	}
	return cell{}
}

func bsearch(c *hostCall) cell {
	for low, high := uint64(0), c.arg(2); low < high; {
		middle := low + (high-low)/2
		element := c.arg(1) + middle*c.arg(3)
		switch order := c.order(c.functionAt(c.cell(4)), c.arg(0), element); {
		case order < 0:
			high = middle
		case order > 0:
			low = middle + 1
		default:
			return integer(element)
		}
	}
	return cell{}
}
