// Package transform holds the edits that many passes share: removing dead code,
// promoting stack slots, reshaping and copying blocks, repairing SSA form, and
// putting loops into shape. Each keeps phis, profile weights and debug records right.
package transform
