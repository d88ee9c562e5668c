package term

// A node is a function of Boolean variables, as a reduced ordered decision diagram.
type node int32

const (
	noNode node = iota - 1 // not known, or too large
	falseNode
	trueNode
)

type decision struct {
	variable  int32
	low, high node
}

// leafVariable comes after every real one.
const leafVariable = 1 << 30

// Diagrams can grow exponentially. Past these bounds an operation gives noNode.
const (
	maxStepsEach = 30_000
	maxStepsAll  = 3_000_000
)

// diagrams holds nodes. The oldest variable is tested first, which is the order in
// which a program tests its conditions, so that a diagram is about as large as the program.
type diagrams struct {
	nodes  []decision
	newest []int32 // the last variable below each node
	unique map[decision]node
	cache  []cached // loses entries, and grows with the nodes

	steps, stop int
}

type cached struct{ f, g, h, result node }

func (d *diagrams) init() {
	d.nodes = []decision{{variable: leafVariable}, {variable: leafVariable}}
	d.newest = []int32{-1, -1}
	d.unique = map[decision]node{}
	d.cache = make([]cached, 1<<8)
}

// begin gives the next operation its allowance.
func (d *diagrams) begin() { d.stop = min(d.steps+maxStepsEach, maxStepsAll) }

func (d *diagrams) decide(variable int32, low, high node) node {
	if low == noNode || high == noNode {
		return noNode
	}
	if low == high {
		return low
	}
	k := decision{variable, low, high}
	n, ok := d.unique[k]
	if !ok {
		n = node(len(d.nodes))
		d.unique[k], d.nodes = n, append(d.nodes, k)
		d.newest = append(d.newest, max(variable, d.newest[low], d.newest[high]))
		if len(d.nodes) > len(d.cache)/2 {
			d.cache = make([]cached, 4*len(d.cache))
		}
	}
	return n
}

func (d *diagrams) slot(f, g, h node) *cached {
	hash := (uint64(f)*0x9e3779b97f4a7c15 + uint64(g)*0xc2b2ae3d27d4eb4f + uint64(h)*0x165667b19e3779f9) >> 32
	return &d.cache[hash&uint64(len(d.cache)-1)]
}

// split returns what n is when a variable, which no other of n's precedes, is false and true.
func (d *diagrams) split(n node, variable int32) (low, high node) {
	if k := d.nodes[n]; k.variable == variable {
		return k.low, k.high
	}
	return n, n
}

// ite returns "if f then g else h".
func (d *diagrams) ite(f, g, h node) node {
	switch {
	case f == trueNode || g == h:
		return g
	case f == falseNode:
		return h
	case g == trueNode && h == falseNode:
		return f
	}
	if c := d.slot(f, g, h); c.f == f && c.g == g && c.h == h {
		return c.result
	}
	d.steps++
	if d.steps > d.stop {
		return noNode
	}
	variable := min(d.nodes[f].variable, d.nodes[g].variable, d.nodes[h].variable)
	f0, f1 := d.split(f, variable)
	g0, g1 := d.split(g, variable)
	h0, h1 := d.split(h, variable)
	result := d.decide(variable, d.ite(f0, g0, h0), d.ite(f1, g1, h1))
	if result != noNode {
		*d.slot(f, g, h) = cached{f, g, h, result}
	}
	return result
}

// constrain returns a function that agrees with f where care holds. Any two that
// agree there give the same one: it is Coudert and Madre's generalised cofactor.
func (d *diagrams) constrain(f, care node) node {
	switch {
	case care <= trueNode || d.nodes[f].variable > d.newest[care]:
		return f
	case f == care:
		return trueNode
	}
	if c := d.slot(f, care, noNode); c.f == f && c.g == care && c.h == noNode {
		return c.result
	}
	d.steps++
	if d.steps > d.stop {
		return noNode
	}
	variable := min(d.nodes[f].variable, d.nodes[care].variable)
	f0, f1 := d.split(f, variable)
	care0, care1 := d.split(care, variable)
	var result node
	switch falseNode {
	case care0:
		result = d.constrain(f1, care1)
	case care1:
		result = d.constrain(f0, care0)
	default:
		result = d.decide(variable, d.constrain(f0, care0), d.constrain(f1, care1))
	}
	if result != noNode {
		*d.slot(f, care, noNode) = cached{f, care, noNode, result}
	}
	return result
}
