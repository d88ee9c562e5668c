// The few parts of LLVM that the hook uses, declared here so that it needs none
// of LLVM's headers. LLVM_MAJOR is the version of the compiler that will load it,
// and IS_CLANG says which that is.
//
// A function whose signature has changed is a missing symbol, and so an error
// at loading. A layout that has changed is not: each one that we lean on is
// marked "Layout", and llpass tries the built hook out before it trusts it.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace llvm {

class AsmParserContext;
class AssemblyAnnotationWriter;
class BasicBlock;
class MemoryBuffer;
class Module;
class ModuleSummaryIndex;
class SMFixIt;
class Value;
struct SlotMapping;
template <class> class Optional;
template <class, class...> class AnalysisManager;
using Analyses = AnalysisManager<Module>;

// Layout: these travel by value, in registers, and have long been plain pairs of words.
struct StringRef { const char *data; size_t size; };
template <class> struct ArrayRef { const void *data; size_t size; };
template <class> struct function_ref { void *call, *context; };
struct MemoryBufferRef { StringRef text, name; };
struct SMLoc { const char *at; };

// Layout: the first word is the 2 of -O2. It keeps llpass from starting at -O0.
struct OptimizationLevel { unsigned speed, size; };

// Layout: one pointer, null for success, as the C API needs it to be.
struct Error {
  void *payload;
  ~Error() {} // so that it is returned through memory, as LLVM's is
};

// Layout: LLVM builds these in place and we never look inside, so they only need enough room.
struct Room { alignas(16) char bytes[1024]; };
struct PreservedAnalyses : Room {
  ~PreservedAnalyses() {} // as for Error
};
struct raw_ostream : Room {
  enum class OStreamKind {};
  raw_ostream &write(const char *, size_t);
};
struct raw_fd_ostream : raw_ostream {
  raw_fd_ostream(int file, bool closes, bool unbuffered, OStreamKind);
  ~raw_fd_ostream();
};
struct SourceMgr { enum DiagKind {}; };
struct SMDiagnostic : Room {
  SMDiagnostic(const SourceMgr &, SMLoc, StringRef, int, int, SourceMgr::DiagKind, StringRef, StringRef,
               ArrayRef<std::pair<unsigned, unsigned>>, ArrayRef<SMFixIt>);
};

// Layout: the virtual table of detail::PassConcept, as the C API cannot define a
// pass. Under a name that LLVM exports, this would bind to LLVM's code.
struct AnyPass {
  virtual ~AnyPass() = default;
  virtual PreservedAnalyses run(Module &, Analyses &) = 0;
  virtual void printPipeline(raw_ostream &out, function_ref<void>) { out.write("llpass", 6); }
  virtual StringRef name() const { return {"llpass", 6}; }
  virtual bool isRequired() const { return false; }
};

// Layout: a manager is a vector of passes. Its addPass is a template, which LLVM does not export.
template <class Unit, class Results, class... More> struct PassManager {
  std::vector<std::unique_ptr<AnyPass>> passes;
  PreservedAnalyses run(Unit &, Results &, More...);
};
using Manager = PassManager<Module, Analyses>;

enum class ThinOrFullLTOPhase {};
struct PassBuilder {
  Error parsePassPipeline(Manager &, StringRef);
  // These came with LLVM 17.
  void invokePipelineStartEPCallbacks(Manager &, OptimizationLevel);
#if LLVM_MAJOR < 20
  void invokeOptimizerEarlyEPCallbacks(Manager &, OptimizationLevel);
  void invokeOptimizerLastEPCallbacks(Manager &, OptimizationLevel);
#else
  void invokeOptimizerEarlyEPCallbacks(Manager &, OptimizationLevel, ThinOrFullLTOPhase = {});
  void invokeOptimizerLastEPCallbacks(Manager &, OptimizationLevel, ThinOrFullLTOPhase = {});
#endif
};

struct StructType { void setName(StringRef); };

// Layout: a Twine of one C string. It serves only to end a compilation that has failed.
struct Twine {
  const char *text;
  void *unused[3];
  unsigned char isCString = 3, hasNoSecondPart = 1;
};

class LLVMContext {
public:
  void emitError(const Twine &);
  bool shouldDiscardValueNames() const;
  void setDiscardValueNames(bool);
  bool isODRUniquingDebugTypes() const;
  void enableDebugTypeODRUniquing();
  void disableDebugTypeODRUniquing();
};

class Module : Room {
public:
  Module(StringRef, LLVMContext &);
  ~Module();
  void print(raw_ostream &, AssemblyAnnotationWriter *, bool useListOrder, bool forDebugging) const;
  std::vector<StructType *> getIdentifiedStructTypes() const;
};

bool parseAssemblyInto(MemoryBufferRef, Module *, ModuleSummaryIndex *, SMDiagnostic &, SlotMapping *,
#if LLVM_MAJOR < 16
                       function_ref<Optional<std::string>(StringRef)>);
#elif LLVM_MAJOR < 22
                       function_ref<std::optional<std::string>(StringRef, StringRef)>);
#else
                       function_ref<std::optional<std::string>(StringRef, StringRef)>, AsmParserContext * = nullptr);
#endif

namespace sys {
void RunInterruptHandlers();
}

extern "C" {
LLVMContext *LLVMGetModuleContext(Module *);
const char *LLVMGetModuleIdentifier(Module *, size_t *);
MemoryBuffer *LLVMCreateMemoryBufferWithMemoryRange(const char *, size_t, const char *name, int endsInZero);
int LLVMParseIRInContext(LLVMContext *, MemoryBuffer *, Module **, char **message);
Value *LLVMGetFirstFunction(Module *);
Value *LLVMGetNextFunction(Value *);
BasicBlock *LLVMGetFirstBasicBlock(Value *function);
Value *LLVMGetBasicBlockTerminator(BasicBlock *);
unsigned LLVMGetNumSuccessors(Value *terminator);
BasicBlock *LLVMGetSuccessor(Value *terminator, unsigned);
}

// Layout: PassPluginLibraryInfo, the one here that LLVM does promise, under the number in api.
struct PluginInfo {
  unsigned api;
  const char *name, *version;
  void (*enrol)(PassBuilder &);
#if LLVM_MAJOR >= 22
  void *beforeCodeGen;
#endif
};

} // namespace llvm
