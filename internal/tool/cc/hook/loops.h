// Tells whether a module has the loops that a stage needs, which costs far less than printing it.
#pragma once

#include "llvm.h"

#include <unordered_map>

namespace hook {

// A LoopSearch walks a function depth first. An edge back to a block that is still
// open closes a loop, and a header that leads to an earlier open block lies inside
// another loop. A cycle with several entries may count as a nest.
class LoopSearch {
public:
  // Reports whether the blocks that follow entry have loops as deep as wanted, which is 1 or 2.
  bool finds(llvm::BasicBlock *entry, unsigned wanted) {
    enter(entry);
    while (!path.empty()) {
      Visit &visit = *path.back();
      if (visit.followed == llvm::LLVMGetNumSuccessors(visit.terminator)) {
        if (visit.isHeader && visit.leadsTo != &visit)
          return true;
        leave();
        continue;
      }
      llvm::BasicBlock *next = llvm::LLVMGetSuccessor(visit.terminator, visit.followed++);
      const auto known = visits.find(next);
      if (known == visits.end()) {
        enter(next);
      } else if (!known->second.isOpen) {
        reach(visit, known->second.leadsTo);
      } else if (wanted == 1) {
        return true;
      } else {
        known->second.isHeader = true;
        reach(visit, &known->second);
      }
    }
    return false;
  }

private:
  struct Visit {
    llvm::Value *terminator;
    size_t depth;
    unsigned followed = 0; // of its edges
    bool isOpen = true;
    bool isHeader = false;
    const Visit *leadsTo = nullptr; // the earliest block on the path that it reaches
  };

  void enter(llvm::BasicBlock *block) {
    const Visit visit{llvm::LLVMGetBasicBlockTerminator(block), path.size()};
    path.push_back(&visits.emplace(block, visit).first->second);
  }

  void leave() {
    Visit &visit = *path.back();
    visit.isOpen = false;
    path.pop_back();
    if (!path.empty())
      reach(*path.back(), visit.leadsTo);
  }

  static void reach(Visit &from, const Visit *to) {
    if (to != nullptr && to->isOpen && (from.leadsTo == nullptr || to->depth < from.leadsTo->depth))
      from.leadsTo = to;
  }

  std::unordered_map<llvm::BasicBlock *, Visit> visits;
  std::vector<Visit *> path;
};

// Reports whether some function may have loops of a depth from 0 to 2.
inline bool hasLoops(llvm::Module &module, unsigned depth) {
  if (depth == 0)
    return true;
  for (llvm::Value *f = LLVMGetFirstFunction(&module); f != nullptr; f = LLVMGetNextFunction(f)) {
    llvm::BasicBlock *entry = LLVMGetFirstBasicBlock(f);
    if (entry != nullptr && LoopSearch().finds(entry, depth))
      return true;
  }
  return false;
}

} // namespace hook
