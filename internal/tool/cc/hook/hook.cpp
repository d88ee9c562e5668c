// A pass plugin for clang and rustc that hands the module to llpass at three
// points of the compiler's own pipeline:
//
//   before  PipelineStart   ahead of all simplification
//   middle  OptimizerEarly  after inlining, ahead of vectorising and unrolling
//   after   OptimizerLast
#include "llvm.h"
#include "loops.h"
#include "server.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <string_view>

using namespace llvm;

namespace hook {
namespace {

const char *const misfit = "the hook does not fit this LLVM";

StringRef view(const std::string &s) { return {s.data(), s.size()}; }

std::optional<std::string> keepDataLayout() { return {}; }

// The C API words the error, which saves knowing the inside of an SMDiagnostic.
[[noreturn]] void failToParse(LLVMContext &context, const std::string &name, const std::string &text) {
  Module *unused = nullptr;
  char *message = nullptr;
  MemoryBuffer *buffer = LLVMCreateMemoryBufferWithMemoryRange(text.data(), text.size(), "IR", 1);
  LLVMParseIRInContext(&context, buffer, &unused, &message);
  fail(name + ": the compiler cannot read what the steps made of it\n" + (message != nullptr ? message : ""));
}

// Gives a module the contents that text describes. It keeps its address, which the compiler holds.
void replace(Module &module, const std::string &text) {
  LLVMContext &context = *LLVMGetModuleContext(&module);
  size_t size = 0;
  const char *identifier = LLVMGetModuleIdentifier(&module, &size);
  const std::string name(identifier, size);
  for (StructType *type : module.getIdentifiedStructTypes())
    type->setName({}); // types outlive the module, and would keep their names from the new ones
  module.~Module();
  auto *fresh = new (&module) Module(view(name), context);

  const bool discardsNames = context.shouldDiscardValueNames();
  const bool uniquesTypes = context.isODRUniquingDebugTypes();
  context.setDiscardValueNames(false);   // or the parser refuses
  context.disableDebugTypeODRUniquing(); // or LTO's debug types lead to the old compile unit
  SMDiagnostic error({}, {}, {}, 0, 0, {}, {}, {}, {}, {});
  if (parseAssemblyInto({view(text), view(name)}, fresh, nullptr, error, nullptr,
                        {reinterpret_cast<void *>(keepDataLayout), nullptr}))
    failToParse(context, name, text);
  context.setDiscardValueNames(discardsNames);
  if (uniquesTypes)
    context.enableDebugTypeODRUniquing();
}

Manager parsePasses(PassBuilder &builder, const std::string &passes) {
  Manager manager;
  if (builder.parsePassPipeline(manager, view(passes)).payload != nullptr)
    fail(misfit);
  return manager;
}

// A Stage is our pass. LLVM's own passes do its work on analyses, whose layout we need not know then.
class Stage : public AnyPass {
public:
  Stage(PassBuilder &builder, char letter, unsigned loopDepth, std::shared_ptr<Server> server)
      : letter(letter), loopDepth(loopDepth), server(std::move(server)), forget(parsePasses(builder, "invalidate<all>")),
        refresh(parsePasses(builder, LLVM_MAJOR < 15 ? "invalidate<globals-aa>,require<globals-aa>" : "recompute-globalsaa")) {}

  PreservedAnalyses run(Module &module, Analyses &analyses) override {
    std::optional<std::string> text;
    if (mayChange(module))
      text = server->run(letter, module, UseLists::ordered);
    server.reset(); // so that llpass ends with the last stage
    if (text) {
      forget.run(module, analyses);
      replace(module, *text);
      refresh.run(module, analyses); // this analysis survives forget
    }
    return nothing.run(module, analyses); // "all are preserved": what is cached now is valid
  }

private:
  bool mayChange(Module &module) {
    if (!hasLoops(module, loopDepth))
      return false;
    // Passes for nests change so few modules that it pays to try them on a cheaper text first.
    return loopDepth < 2 || server->run(letter, module, UseLists::unordered).has_value();
  }

  char letter;
  unsigned loopDepth;
  std::shared_ptr<Server> server;
  Manager forget, refresh, nothing;
};

// Layout: PassBuilder has a SmallVector of callbacks for each extension point. The
// functions that add to them are inline, so LLVM exports none. Some callbacks
// get further arguments, which ours can ignore as they come by reference.
struct Point {
  using Callback = std::function<void(Manager &, OptimizationLevel)>;
  Callback *data;
  unsigned size, capacity;
  Callback small[2];
};

Point *pointAt(void *builder, size_t offset) { return reinterpret_cast<Point *>(static_cast<char *>(builder) + offset); }

void append(Point &point, Point::Callback callback) {
  auto *grown = static_cast<Point::Callback *>(malloc((point.size + 1) * sizeof(Point::Callback)));
  check(grown != nullptr, "add the hook");
  std::uninitialized_move_n(point.data, point.size, grown);
  new (grown + point.size) Point::Callback(std::move(callback));
  if (point.data != point.small)
    free(point.data);
  point.data = grown;
  point.size++;
  point.capacity = point.size;
}

struct Points { Point *before, *middle, *after; };

#if LLVM_MAJOR >= 17
// Finds a point by asking LLVM to invoke it in a blank builder, with one callback at each place in turn.
Point *locate(PassBuilder &builder, void (*invoke)(PassBuilder &, Manager &)) {
  bool found = false;
  Point::Callback marker = [&](Manager &, OptimizationLevel) { found = true; };
  Manager unused;
  alignas(Point) char blank[4096] = {};
  for (size_t offset = 0; offset + sizeof(Point) < sizeof blank; offset += alignof(Point)) {
    Point *point = pointAt(blank, offset);
    point->data = &marker;
    point->size = 1;
    invoke(*reinterpret_cast<PassBuilder *>(blank), unused);
    if (found)
      return pointAt(&builder, offset);
    point->data = nullptr;
    point->size = 0;
  }
  fail(misfit);
}

Points findPoints(PassBuilder &builder) {
  return {locate(builder, [](PassBuilder &b, Manager &m) { b.invokePipelineStartEPCallbacks(m, {}); }),
          locate(builder, [](PassBuilder &b, Manager &m) { b.invokeOptimizerEarlyEPCallbacks(m, {}); }),
          locate(builder, [](PassBuilder &b, Manager &m) { b.invokeOptimizerLastEPCallbacks(m, {}); })};
}
#else
// Layout: the points form a row. These versions no longer change, so each has a known place in it.
Points findPoints(PassBuilder &builder) {
  const auto isSmall = [](const Point &point) { return point.data == point.small && point.capacity == 2; };
  for (size_t offset = 0; offset < 1024; offset += alignof(Point)) {
    Point *row = pointAt(&builder, offset);
    if (std::all_of(row, row + 6, isSmall))
      return LLVM_MAJOR < 15 ? Points{row + 7, row + 6, row + 6} : Points{row + 10, row + 6, row + 7};
  }
  fail(misfit);
}
#endif

// LLVM 14 lacks OptimizerEarly, so the last pass moves back to where that would be.
void moveToMiddle(Manager &manager) {
  auto &passes = manager.passes;
  const auto mark = std::find_if(passes.rbegin(), passes.rend(), [](const auto &pass) {
    const StringRef name = pass->name();
    return std::string_view(name.data, name.size).find("GlobalsAA") != std::string_view::npos;
  });
  if (mark != passes.rend())
    std::rotate(mark.base(), passes.end() - 1, passes.end());
}

// Each stage runs once for a module. Only a pipeline that starts from source
// passes PipelineStart, so that is what makes the stages due. ThinLTO's second
// half and fat objects pass the later points again, and find nothing due.
class Schedule {
public:
  explicit Schedule(PassBuilder &builder) : builder(builder) {}

  void begin(unsigned level) {
    static const Settings settings = readSettings();
    if (level < settings.lowestLevel)
      return;
    due = settings.stages;
    loopDepths = settings.loopDepths;
    if (level == 0) // llpass may have to warn that the functions are optnone
      loopDepths.assign(due.size(), '0');
    server = std::make_shared<Server>(settings.command, level);
  }

  // Adds a stage if it is due, and reports whether it was.
  bool add(Manager &manager, char letter) {
    const size_t at = due.find(letter);
    if (at == std::string::npos)
      return false;
    manager.passes.push_back(std::make_unique<Stage>(builder, letter, loopDepths[at] - '0', server));
    due.erase(at, 1);
    loopDepths.erase(at, 1);
    if (due.empty())
      server.reset();
    return true;
  }

private:
  PassBuilder &builder;
  std::string due, loopDepths; // as in Settings
  std::shared_ptr<Server> server;
};

void enrol(PassBuilder &builder) {
  const Points points = findPoints(builder);
  const auto schedule = std::make_shared<Schedule>(builder);
  append(*points.before, [schedule](Manager &manager, OptimizationLevel level) {
    schedule->begin(level.speed);
    schedule->add(manager, 'b');
  });
  append(*points.middle, [schedule](Manager &manager, OptimizationLevel) {
    const bool added = schedule->add(manager, 'm');
    if (added && LLVM_MAJOR < 15)
      moveToMiddle(manager);
  });
  append(*points.after, [schedule](Manager &manager, OptimizationLevel) { schedule->add(manager, 'a'); });
}

} // namespace
} // namespace hook

extern "C" PluginInfo llvmGetPassPluginInfo() {
  PluginInfo info{};
  info.api = LLVM_MAJOR < 22 ? 1 : 2;
  info.name = "llpass";
  info.version = "1";
  info.enrol = hook::enrol;
  return info;
}
