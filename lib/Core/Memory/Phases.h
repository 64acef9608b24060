// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The stretches of a kernel from one workgroup barrier to the next.
//
// All invocations of a workgroup pass the same barriers, so two accesses can only overlap in time
// if one stretch has both. A host describes its code in order, and may leave out any barrier.

#ifndef SPVFIT_LIB_CORE_MEMORY_PHASES_H
#define SPVFIT_LIB_CORE_MEMORY_PHASES_H

#include "spvfit/Core/Atomic.h"

#include <map>
#include <set>
#include <vector>

namespace spvfit {

class Phases {
public:
  /// Whatever the host tells its functions, blocks and variables apart by.
  using Key = uintptr_t;
  static Key keyOf(const void *object) { return reinterpret_cast<Key>(object); }

  /// Its first block comes next.
  void startFunction(Key function);
  void startBlock(Key block);
  /// From here to the start of a block.
  void addBranch(Key block);
  void addReturn();
  void addCall(Key function);
  void addBarrier();
  /// To a workgroup variable. An update is an atomic that could be split.
  void addAccess(Key variable, bool isUpdate);

  /// Once all code is described: objects if any other access may see an update half done.
  void judge(Key variable, AccessCensus &census) const;

private:
  /// A run of instructions without a barrier or a call, by its number.
  using Point = size_t;
  struct Function {
    Point entry;
    Point exit;
    bool hasBarrier = false;
    /// The points just before and just after each call of it.
    std::vector<std::pair<Point, Point>> calls = {};
    std::set<Key> callers = {};
  };
  struct Accesses {
    std::vector<Point> updates;
    std::vector<Point> others;
  };

  Point addPoint();
  Point pointOf(Key block);
  Function &functionOf(Key function);
  void markBarrier(Key function);
  std::vector<std::vector<Point>> predecessorsThroughCalls() const;

  std::vector<std::vector<Point>> predecessors;
  std::map<Key, Point> blocks;
  std::map<Key, Function> functions;
  std::map<Key, Accesses> accesses;
  Key currentFunction = 0;
  Point current = 0;
  bool isAtEntry = false;
};

} // namespace spvfit

#endif // SPVFIT_LIB_CORE_MEMORY_PHASES_H
