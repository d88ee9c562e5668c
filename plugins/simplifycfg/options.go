package simplifycfg

import "github.com/llpass/llpass/framework/pass"

// The parameters of opt's simplifycfg<...>.
var (
	bonusInstThreshold      = pass.Int("bonus-inst-threshold", 1, "extra instructions to run so that two branches can become one").Tunable()
	forwardSwitchCond       = pass.Bool("forward-switch-cond", false, "give a phi the value of a switch in place of its case constants").Tunable()
	switchRangeToICmp       = pass.Bool("switch-range-to-icmp", false, "turn a switch on one run of cases into a compare").Tunable()
	switchToArithmetic      = pass.Bool("switch-to-arithmetic", false, "compute the constants that a switch picks").Tunable()
	switchToLookup          = pass.Bool("switch-to-lookup", false, "look up the constants that a switch picks in a table").Tunable()
	keepLoops               = pass.Bool("keep-loops", true, "keep loop headers, and the empty blocks that gather their edges").Tunable()
	hoistCommonInsts        = pass.Bool("hoist-common-insts", false, "hoist the instructions that all successors start with").Tunable()
	sinkCommonInsts         = pass.Bool("sink-common-insts", false, "sink the instructions that predecessors end with").Tunable()
	speculateBlocks         = pass.Bool("speculate-blocks", true, "run cheap conditional code always, to save a branch").Tunable()
	simplifyCondBranch      = pass.Bool("simplify-cond-branch", true, "rewrite conditional branches")
	speculateUnpredictables = pass.Bool("speculate-unpredictables", false, "speculate more to save an !unpredictable branch")
	condFaulting            = pass.Bool("hoist-loads-stores-with-cond-faulting", false, "has no effect: accepted so that opt's pipelines run")
)

// The thresholds and switches that are flags of opt.
var (
	twoEntryPhiThreshold       = pass.Int("two-entry-phi-node-folding-threshold", 4, "cost of both arms of a flattened diamond").Tunable()
	speculateOneExpensive      = pass.Bool("speculate-one-expensive-inst", true, "flatten a diamond with a single instruction of any cost")
	maxSpeculationDepth        = pass.Int("max-speculation-depth", 10, "instructions in one arm of a flattened diamond")
	phiFoldingThreshold        = pass.Int("phi-node-folding-threshold", 2, "cost of a speculated instruction, and of the selects for it").Tunable()
	branchFoldThreshold        = pass.Int("branch-fold-threshold", 2, "cost of joining two conditions")
	branchFoldVectorMultiplier = pass.Int("branch-fold-common-dest-vector-multiplier", 2, "factor on bonus-inst-threshold for vector code")
	hoistCommon                = pass.Bool("hoist-common", true, "allow any hoisting of common code")
	sinkCommon                 = pass.Bool("sink-common", true, "allow any sinking of common code")
	hoistSkipLimit             = pass.Int("hoist-common-skip-limit", 20, "differing instructions that hoisting may pass")
	hoistCondStores            = pass.Bool("hoist-cond-stores", true, "always store to an address that has just been stored to")
	mergeCondStores            = pass.Bool("merge-cond-stores", true, "merge two conditional stores to one address")
	mergeCondStoresAlways      = pass.Bool("merge-cond-stores-aggressively", false, "merge conditional stores even if their branches must stay")
	mergeInvokes               = pass.Bool("merge-compatible-invokes", true, "under sink-common-insts, merge invokes that share a landing pad")
	maxSmallBlockSize          = pass.Int("max-small-block-size", 10, "instructions in a block that is copied to skip its branch").Tunable()
	maxThreadingLiveBlocks     = pass.Int("max-jump-threading-live-blocks", 24, "blocks to search for uses of such a block's values")
	maxSwitchCasesPerResult    = pass.Int("max-switch-cases-per-result", 16, "cases with one result in a switch that becomes a select")
	maxPhiEntriesIncrease      = pass.Int("max-phi-entries-increase-after-removing-empty-block", 1000, "phi inputs that bypassing a block may add")
	predictableThreshold       = pass.Int("predictable-branch-threshold", 99, "percentage from which a branch counts as predictable")
)

// Rewrites that opt lacks.
var (
	dominatingConds    = pass.Bool("dominating-conds", true, "fold branches and cases that any dominating test decides")
	threadPhiConstants = pass.Bool("thread-phi-constants", true, "skip a compare or switch on a phi along the edges that give it a constant").Tunable()
	tableExtras        = pass.Bool("table-extras", true, "let a switch's table have outliers, any stride, or one entry that is not constant")
	mergeIdentical     = pass.Bool("merge-identical-blocks", true, "merge identical switch arms and, in optsize functions, blocks that end in unreachable")
	mergeFailures      = pass.Bool("merge-unreachable-blocks", false, "merge identical blocks that end in unreachable in any function, for size")
)

var options = []pass.Option{
	bonusInstThreshold, forwardSwitchCond, switchRangeToICmp, switchToArithmetic, switchToLookup, keepLoops,
	hoistCommonInsts, sinkCommonInsts, speculateBlocks, simplifyCondBranch, speculateUnpredictables, condFaulting,
	dominatingConds, threadPhiConstants, mergeIdentical, mergeFailures, tableExtras,
	twoEntryPhiThreshold, speculateOneExpensive, maxSpeculationDepth, phiFoldingThreshold, branchFoldThreshold,
	branchFoldVectorMultiplier, hoistCommon, sinkCommon, hoistSkipLimit, hoistCondStores, mergeCondStores,
	mergeCondStoresAlways, mergeInvokes, maxSmallBlockSize, maxThreadingLiveBlocks, maxSwitchCasesPerResult,
	maxPhiEntriesIncrease, predictableThreshold,
}
