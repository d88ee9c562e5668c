// Package analysis answers questions about IR, and never changes it.
//
//   - What an instruction does: [MayRead], [MayWrite], [HasSideEffects],
//     [IsRemovable], [IsSpeculatable], [CanDuplicate], and its price on a [Target].
//   - What a value may be: [MayBePoison], [PoisonImplies], [Simplify], [Fold],
//     [KnownBitsOf], [RangeOf], [Implies].
//   - Which loops there are: [Loops]; and how often a block runs: [FrequenciesOf].
//   - How values change in a loop, and when it ends: [EvolutionOf], [Expr], [Facts].
//   - Which accesses may meet: [AliasingOf]; and in which iterations: [DependencesOf],
//     and with a test in front of the loop, [Assumptions].
//   - Which functions call which: [CallGraphOf]; and what constant arguments leave of one: [ResidueOf].
//
// Every answer errs on the safe side: a function named May... reports true, and
// one named Is... or Can... false, unless it has a proof. Questions about one value
// look a bounded distance, so a pass may ask them of every instruction.
// Dominators and post-dominators are in package ir.
package analysis
