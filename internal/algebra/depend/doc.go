// Package depend decides in which iterations two memory accesses may overlap.
// It knows no IR: package analysis describes each access to it.
//
// # The model
//
// Everything is a true integer. An address is a base plus a polynomial in the
// atoms of package symbolic. A Space defines each Floor, Positive and Wrap by
// linear facts, so a subscript that may wrap is neither trusted nor given up on:
// the solver works it out.
//
// # A query
//
// Source and destination get separate copies of every variable that may change
// between the two, and overlap becomes one equation. Delinearization splits it
// into subscripts where ranges prove that none spills into the next, and the
// classic tests (classic.go, siv.go) narrow the directions. The exact test
// (exact.go) then asks the Omega test about each direction that is left, with
// the loop bounds and dominating conditions of both accesses.
//
// A direction is removed only by a proof. Facts are dropped, and products
// treated as free variables, whenever that is convenient: both add solutions.
package depend
