// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Memory/Phases.h"

#include <utility>

namespace spvfit {
namespace {

/// The points from which one of `work` is reached without passing a barrier.
std::vector<bool> leadingTo(std::vector<size_t> work,
                            const std::vector<std::vector<size_t>> &predecessors) {
  std::vector<bool> leads(predecessors.size());
  while (!work.empty()) {
    const size_t point = work.back();
    work.pop_back();
    if (!leads[point])
      work.insert(work.end(), predecessors[point].begin(), predecessors[point].end());
    leads[point] = true;
  }
  return leads;
}

} // namespace

Phases::Point Phases::addPoint() {
  predecessors.emplace_back();
  return predecessors.size() - 1;
}

Phases::Point Phases::pointOf(Key block) {
  if (!blocks.contains(block))
    blocks[block] = addPoint();
  return blocks[block];
}

Phases::Function &Phases::functionOf(Key function) {
  if (!functions.contains(function))
    functions[function] = {addPoint(), addPoint()};
  return functions[function];
}

void Phases::startFunction(Key function) {
  currentFunction = function;
  current = functionOf(function).entry;
  isAtEntry = true;
}

void Phases::startBlock(Key block) {
  if (std::exchange(isAtEntry, false))
    addBranch(block);
  current = pointOf(block);
}

void Phases::addBranch(Key block) {
  const Point next = pointOf(block);
  predecessors[next].push_back(current);
}

void Phases::addReturn() {
  const Point exit = functionOf(currentFunction).exit;
  predecessors[exit].push_back(current);
}

void Phases::addCall(Key function) {
  Function &callee = functionOf(function);
  const Point after = addPoint();
  callee.calls.emplace_back(std::exchange(current, after), after);
  callee.callers.insert(currentFunction);
  if (callee.hasBarrier)
    markBarrier(currentFunction);
}

void Phases::markBarrier(Key function) {
  for (std::vector work{function}; !work.empty();) {
    Function &marked = functionOf(work.back());
    work.pop_back();
    if (!std::exchange(marked.hasBarrier, true))
      work.insert(work.end(), marked.callers.begin(), marked.callers.end());
  }
}

void Phases::addBarrier() {
  markBarrier(currentFunction);
  current = addPoint();
}

void Phases::addAccess(Key variable, bool isUpdate) {
  (isUpdate ? accesses[variable].updates : accesses[variable].others).push_back(current);
}

std::vector<std::vector<Phases::Point>> Phases::predecessorsThroughCalls() const {
  std::vector<std::vector<Point>> all = predecessors;
  for (const auto &[key, function] : functions)
    for (const auto &[before, after] : function.calls) {
      all[function.entry].push_back(before);
      // Stepping over a function keeps its callers' stretches apart.
      all[after].push_back(function.hasBarrier ? function.exit : before);
    }
  return all;
}

void Phases::judge(Key variable, AccessCensus &census) const {
  const auto found = accesses.find(variable);
  if (found == accesses.end() || found->second.updates.empty() || found->second.others.empty())
    return;
  const std::vector<std::vector<Point>> all = predecessorsThroughCalls();
  const std::vector<bool> toUpdate = leadingTo(found->second.updates, all);
  const std::vector<bool> toOther = leadingTo(found->second.others, all);
  for (Point point = 0; point < all.size(); ++point)
    if (toUpdate[point] && toOther[point])
      census.object("the kernel also loads, stores or compare-exchanges this memory, with no "
                    "workgroup barrier between that and an update");
}

} // namespace spvfit
