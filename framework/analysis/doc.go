// Package analysis answers questions about IR, and never changes it.
//
//   - What an instruction does: [MayRead], [MayWrite], [HasSideEffects],
//     [IsRemovable], [IsSpeculatable], [CanDuplicate], and its price on a [Target].
//   - What a value may be: [MayBePoison], [PoisonImplies], [Simplify], [Fold],
//     [KnownBitsOf], [RangeOf], [Implies].
//   - Loops, the recurrences in them, aliasing and dependences.
//
// Every answer errs on the safe side: a function named May... reports true, and
// one named Is... or Can... false, unless it has a proof. Questions about one value
// look a bounded distance, so a pass may ask them of every instruction.
// Dominators are in package ir.
package analysis
