// Package transform holds the edits that many passes share.
//
//   - Dead code: [RemoveIfDead], [RemoveDeadCode], [RemoveUnreachable].
//   - Moving and merging instructions: [DropUBHints], [DropPoisonHints], [MergeInstrs].
//   - Blocks: [FoldTerminator], [JumpTo], [MakeUnreachable], [SplitPreds].
//   - SSA form: [Promote] makes it, and [SSARepair] restores it.
//   - Copying: [CloneBlocks], [NewClone], [CopyLoop], [VersionLoop].
//   - Across functions: [InlineCall], [CloneFunc], [ForgetEffects].
//   - The shape of loops: [SimplifyLoops], [CloseLoops], [RotateLoops].
//   - Building what an [analysis.Expr] describes: [Expander]; and tests for overlap: [Expander.Test], [Apart].
//
// Each keeps phis, profile weights and debug records right. Whether an edit is
// worth making is for the caller to decide.
package transform
