// Package ir reads, edits, verifies and prints the IR text of LLVM 14 to 22.
//
// A [Module] holds [Global]s and [Func]s, a Func holds [Block]s, and a Block
// holds instructions. Instructions, parameters, constants and the addresses of
// globals are all a *[Value], told apart by [Value.Op].
//
// The package keeps the books, so that a pass need not:
//
//   - Types and constants are unique: compare them with ==.
//   - A phi has one input for each edge into its block, and editing an [Edge]
//     adds and drops inputs and profile weights with it.
//   - Iterators survive the removal of what they are visiting.
//   - Debug information is a [Record] beside the code, neither an instruction
//     nor a use. It follows replaced values and is emptied when they go.
//   - A [Global] knows its uses, and is renamed or replaced in all of them.
//   - Every edit invalidates what it must of the cached [Analysis] results.
//   - Output is in the input's dialect: flags that it lacks are dropped, and
//     typed pointers get the bitcasts that they need.
//
// Bad input gives an [Error]. Misuse of the API panics. Different functions of
// one module may be edited at once, but one function by one goroutine only.
package ir
