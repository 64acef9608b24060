// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One walk rebuilds the edges of the function. It follows a *flow*: an open
// edge, and the original blocks that control may be bound for along it. A block
// is placed once the flow holds all edges into it. Two flows meet in a merge
// block, where a phi, the selector, remembers each one's destination; a flow
// with several destinations enters each under a test of the selector.
//
// Code that is structured already never has two destinations, so it gains no
// selector. A loop with several entries is a loop whose head has several.

#include "Structurize.h"

#include "LoopExits.h"
#include "spvfit/LLVM/Diagnostics.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include <map>

using namespace llvm;

namespace spvfit {
namespace {

/// SPIR-V allows 1,023 levels of nesting, and lavapipe silently gets more than 80 wrong. At the
/// first limit all of a region's branches close, and what is left goes on under a test of the
/// selector. A loop costs up to four levels more.
constexpr unsigned maxBranchDepth = 48;
constexpr unsigned maxLoopDepth = 200;

struct Destination {
  /// How many of the original edges into the block the flow has gathered.
  unsigned edges = 0;
  /// What the block's phis receive.
  SmallVector<Value *, 4> values;
};

struct Flow {
  /// False once every path has returned, or left or repeated the loop.
  bool isOpen() const { return from != nullptr; }

  BasicBlock *from = nullptr;
  unsigned successor = 0;
  Value *selector = nullptr;
  /// By the blocks' positions in reverse post-order, which the selector holds.
  std::map<unsigned, Destination> destinations;
};

using Positions = SmallVector<unsigned, 2>;

/// The body of the innermost loop, or of the function.
struct Region {
  const Cycle *cycle = nullptr;
  std::vector<Flow> breaks;
  std::vector<Flow> continues;
  unsigned depth = 0;
  /// Going on just below the limit would put a long chain inside every open branch, and the
  /// validator's time grows with the product.
  bool isClosing = false;
};

/// A selector adds paths that are never taken, on which a value is not defined.
void restoreDominance(Function &function, const Constructs &constructs) {
  const DominatorTree dominators(function);
  const SmallVector<Instruction *> values(make_pointer_range(instructions(function)));
  for (Instruction *value : values) {
    SmallVector<Use *> stranded;
    BasicBlock *common = value->getParent();
    for (Use &use : value->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      BasicBlock *block =
          isa<PHINode>(user) ? cast<PHINode>(user)->getIncomingBlock(use) : user->getParent();
      if (dominators.dominates(value->getParent(), block))
        continue;
      stranded.push_back(&use);
      common = dominators.findNearestCommonDominator(common, block);
    }
    if (stranded.empty())
      continue;
    // The search for definitions can stop here, but not at a loop's head: a value
    // passes through that on its way out.
    if (constructs.lookup(common).continueTarget != nullptr)
      common = dominators[common]->getIDom()->getBlock();
    SSAUpdater updater;
    updater.Initialize(value->getType(), value->getName());
    updater.AddAvailableValue(common, PoisonValue::get(value->getType()));
    updater.AddAvailableValue(value->getParent(), value);
    for (Use *use : stranded)
      updater.RewriteUse(*use);
  }
}

class Structurizer {
public:
  explicit Structurizer(Function &function) : function(function), builder(function.getContext()) {
    cycles.compute(function);
    append_range(blocks, ReversePostOrderTraversal<Function *>(&function));
    for (auto [position, block] : enumerate(blocks)) {
      positions[block] = position;
      edgesInto[block] = pred_size(block);
      if (const Cycle *loop = cycles.getCycle(block);
          loop != nullptr && loop->getHeader() == block && mustLeaveFromHeader(*loop))
        leftFromHeader.insert(loop);
      for (BasicBlock *from : predecessors(block))
        for (const Cycle *cycle = cycles.getCycle(block);
             cycle != nullptr && !cycle->contains(from); cycle = cycle->getParentCycle())
          ++edgesIntoCycle[cycle];
    }
  }

  Result<Constructs> run() {
    for (BasicBlock *block : blocks)
      if (cycles.getCycleDepth(block) > maxLoopDepth)
        return Diagnostic{"loops are nested past the limit of " + std::to_string(maxLoopDepth),
                          locationOf(*block->getTerminator())};
    Region body;
    last = blocks.front();
    advance(leave(*last, body, 0), body, 0);

    // Each original block now has one predecessor. Its phis mark where their
    // values are defined until dominance is restored, and then go.
    for (const Arrival &arrival : arrivals) {
      arrival.phi->removeIncomingValueIf([](unsigned) { return true; }, /*DeletePHIIfEmpty=*/false);
      arrival.phi->addIncoming(arrival.value, arrival.from);
    }
    restoreDominance(function, constructs);
    for (const Arrival &arrival : arrivals) {
      arrival.phi->replaceAllUsesWith(arrival.phi->getIncomingValue(0));
      arrival.phi->eraseFromParent();
    }
    return std::move(constructs);
  }

private:
  using Step = function_ref<Flow(Flow)>;

  BasicBlock *newBlock(const Twine &name) {
    last = BasicBlock::Create(function.getContext(), name, &function, last->getNextNode());
    builder.SetInsertPoint(last);
    return last;
  }

  static void connect(const Flow &flow, BasicBlock *to) {
    flow.from->getTerminator()->setSuccessor(flow.successor, to);
  }

  /// Ends the block being written with an edge that the flow goes on from.
  void continueFromHere(Flow &flow) {
    flow.from = builder.CreateBr(last)->getParent();
    flow.successor = 0;
  }

  /// Places all that is ready, and resolves the edges that break or continue.
  Flow advance(Flow flow, Region &region, unsigned depth) {
    auto collectIn = [](std::vector<Flow> &flows) {
      return [&flows](Flow taken) {
        flows.push_back(std::move(taken));
        return Flow();
      };
    };
    while (flow.isOpen()) {
      if (const Positions exits = exitsOf(flow, region); !exits.empty()) {
        std::vector<Flow> &way =
            leftFromHeader.contains(region.cycle) ? region.continues : region.breaks;
        flow = branchTo(exits, std::move(flow), collectIn(way));
      } else if (region.cycle != nullptr && flow.destinations.contains(headerOf(*region.cycle))) {
        flow = branchTo({headerOf(*region.cycle)}, std::move(flow), collectIn(region.continues));
      } else if (const Positions ready = firstReady(flow, region);
                 !ready.empty() && hasRoom(region, depth)) {
        flow = enter(ready, std::move(flow), region, depth);
      } else {
        break;
      }
    }
    return flow;
  }

  static bool hasRoom(Region &region, unsigned depth) {
    region.isClosing = depth > (region.isClosing ? region.depth : maxBranchDepth);
    return !region.isClosing;
  }

  unsigned headerOf(const Cycle &cycle) const { return positions.at(cycle.getHeader()); }

  static bool isExit(BasicBlock *block, const Region &region) {
    return region.cycle != nullptr && !region.cycle->contains(block);
  }

  Positions exitsOf(const Flow &flow, const Region &region) const {
    Positions exits;
    for (unsigned position : make_first_range(flow.destinations))
      if (isExit(blocks[position], region))
        exits.push_back(position);
    return exits;
  }

  /// The loop directly inside the region that holds the block, if any.
  const Cycle *innerLoopOf(BasicBlock *block, const Region &region) const {
    const Cycle *inner = nullptr;
    for (const Cycle *cycle = cycles.getCycle(block); cycle != region.cycle;
         cycle = cycle->getParentCycle())
      inner = cycle;
    return inner;
  }

  /// A block, or the entries of a loop, that no edge outside the flow leads to.
  Positions firstReady(const Flow &flow, const Region &region) const {
    for (const auto &[position, destination] : flow.destinations) {
      const Cycle *loop = innerLoopOf(blocks[position], region);
      if (loop == nullptr) {
        if (destination.edges == edgesInto.at(blocks[position]))
          return {position};
        continue;
      }
      Positions entries;
      unsigned edges = 0;
      for (BasicBlock *entry : loop->entries())
        if (auto found = flow.destinations.find(positions.at(entry));
            found != flow.destinations.end()) {
          entries.push_back(found->first);
          edges += found->second.edges;
        }
      if (edges == edgesIntoCycle.at(loop))
        return entries;
    }
    return {};
  }

  Flow enter(const Positions &entries, Flow flow, Region &region, unsigned depth) {
    const bool isGuarded = entries.size() < flow.destinations.size();
    const unsigned inner = isGuarded ? depth + 1 : depth;
    return branchTo(entries, std::move(flow), [&](Flow taken) {
      const Cycle *loop = innerLoopOf(blocks[entries.front()], region);
      Flow after = loop != nullptr ? placeLoop(*loop, std::move(taken), inner)
                                   : placeBlock(std::move(taken), region, inner);
      return isGuarded ? advance(std::move(after), region, inner) : after;
    });
  }

  /// Runs `step` on the part of the flow that is bound for `chosen`.
  Flow branchTo(const Positions &chosen, Flow flow, Step step) {
    if (chosen.size() == flow.destinations.size())
      return step(std::move(flow));

    BasicBlock *header = newBlock("dispatch");
    connect(flow, header);
    Flow taken{header, 0, flow.selector, {}};
    for (unsigned position : chosen)
      taken.destinations.insert(flow.destinations.extract(position));
    builder.CreateCondBr(isBoundFor(chosen, flow.selector), header, header);
    flow.from = header;
    flow.successor = 1;
    simplifySelector(taken);
    simplifySelector(flow);
    Flow arm = step(std::move(taken));
    return closeSelection(header, std::move(arm), std::move(flow));
  }

  Value *isBoundFor(const Positions &chosen, Value *selector) {
    return builder.CreateOr(map_to_vector(chosen, [&](unsigned position) {
      return builder.CreateICmpEQ(selector, builder.getInt32(position));
    }));
  }

  void simplifySelector(Flow &flow) {
    if (flow.destinations.size() == 1)
      flow.selector = builder.getInt32(flow.destinations.begin()->first);
  }

  Flow placeBlock(Flow flow, Region &region, unsigned depth) {
    const auto &[position, destination] = *flow.destinations.begin();
    BasicBlock *block = blocks[position];
    connect(flow, block);
    block->moveAfter(std::exchange(last, block));
    for (auto [phi, value] : zip(block->phis(), destination.values))
      arrivals.push_back({&phi, value, flow.from});
    return leave(*block, region, depth);
  }

  Flow edgeFrom(BasicBlock &block, unsigned successor) {
    BasicBlock *to = block.getTerminator()->getSuccessor(successor);
    Destination destination{1, {}};
    for (const PHINode &phi : to->phis())
      destination.values.push_back(phi.getIncomingValueForBlock(&block));
    return {
        &block, successor, builder.getInt32(positions.at(to)), {{positions.at(to), destination}}};
  }

  Flow leave(BasicBlock &block, Region &region, unsigned depth) {
    const Instruction *terminator = block.getTerminator();
    if (terminator->getNumSuccessors() < 2)
      return terminator->getNumSuccessors() == 0 ? Flow() : edgeFrom(block, 0);

    // If the first arm ends, the second is simply what follows the selection.
    BasicBlock *other = terminator->getSuccessor(1);
    const unsigned first = isExit(other, region) || succ_empty(other) ? 1 : 0;
    Flow second = edgeFrom(block, 1 - first);
    Flow arm = advance(edgeFrom(block, first), region, depth + 1);
    if (arm.isOpen())
      second = advance(std::move(second), region, depth + 1);
    return closeSelection(&block, std::move(arm), std::move(second));
  }

  Flow closeSelection(BasicBlock *header, Flow a, Flow b) {
    if (a.from == b.from && a.isOpen()) { // A phi could not tell the edges apart.
      connect(a, newBlock("edge"));
      continueFromHere(a);
    }
    std::vector<Flow> open;
    for (Flow *flow : {&a, &b})
      if (flow->isOpen())
        open.push_back(std::move(*flow));
    Flow merged = join(open, "merge");
    constructs[header].merge = last;
    return merged;
  }

  Flow placeLoop(const Cycle &cycle, Flow entry, unsigned depth) {
    BasicBlock *head = newBlock("loop");
    connect(entry, head);
    auto carry = [&, before = entry.from](Value *&value) {
      PHINode *phi = builder.CreatePHI(value->getType(), 2);
      phi->addIncoming(value, before);
      value = phi;
      return phi;
    };
    const unsigned header = headerOf(cycle);
    SmallVector<PHINode *> phis;
    for (auto [value, original] : zip(entry.destinations[header].values, blocks[header]->phis())) {
      phis.push_back(carry(value));
      phis.back()->takeName(&original);
    }
    const bool leavesHere = leftFromHeader.contains(&cycle);
    PHINode *selector =
        entry.destinations.size() > 1 || leavesHere ? carry(entry.selector) : nullptr;
    if (leavesHere) {
      builder.CreateCondBr(isBoundFor(to_vector<2>(make_first_range(entry.destinations)), selector),
                           head, head);
      entry.from = head;
      entry.successor = 0;
      simplifySelector(entry);
    } else {
      continueFromHere(entry);
    }

    depth = std::min(depth, maxBranchDepth);
    Region body{&cycle, {}, {}, depth};
    advance(enter({header}, std::move(entry), body, depth), body, depth);

    Flow back = join(body.continues, "continue");
    connect(back, head);
    for (auto [phi, value] : zip(phis, back.destinations[header].values))
      phi->addIncoming(value, back.from);
    if (selector != nullptr)
      selector->addIncoming(back.selector, back.from);
    if (leavesHere) {
      back.destinations.erase(header);
      simplifySelector(body.breaks.emplace_back(Flow{head, 1, selector, back.destinations}));
    }

    Flow after = join(body.breaks, "break");
    constructs[head] = {last, back.from};
    return after;
  }

  /// The one value that all flows bring, or a phi. A flow bound elsewhere brings none.
  Value *mergeValues(ArrayRef<Flow> flows, function_ref<Value *(const Flow &)> valueOf) {
    const auto values = map_to_vector(flows, valueOf);
    Value *some = *find_if(values, [](Value *value) { return value != nullptr; });
    if (all_of(values, [&](Value *value) { return value == nullptr || value == some; }))
      return some;
    PHINode *phi = builder.CreatePHI(some->getType(), flows.size());
    for (auto [flow, value] : zip(flows, values))
      phi->addIncoming(value != nullptr ? value : PoisonValue::get(some->getType()), flow.from);
    return phi;
  }

  Flow join(ArrayRef<Flow> flows, const Twine &name) {
    BasicBlock *block = newBlock(name);
    Flow joined;
    if (flows.empty()) {
      builder.CreateUnreachable();
      return joined;
    }
    for (const Flow &flow : flows) {
      connect(flow, block);
      for (const auto &[position, destination] : flow.destinations) {
        joined.destinations[position].edges += destination.edges;
        joined.destinations[position].values.resize(destination.values.size());
      }
    }
    joined.selector = mergeValues(flows, [](const Flow &flow) { return flow.selector; });
    for (auto &[position, destination] : joined.destinations)
      for (auto [index, value] : enumerate(destination.values))
        value = mergeValues(flows, [&](const Flow &flow) {
          const auto found = flow.destinations.find(position);
          return found != flow.destinations.end() ? found->second.values[index] : nullptr;
        });
    continueFromHere(joined);
    return joined;
  }

  Function &function;
  IRBuilder<> builder;
  CycleInfo cycles;
  std::vector<BasicBlock *> blocks;
  DenseMap<BasicBlock *, unsigned> positions;
  DenseMap<BasicBlock *, unsigned> edgesInto;
  DenseMap<const Cycle *, unsigned> edgesIntoCycle;
  DenseSet<const Cycle *> leftFromHeader;

  BasicBlock *last = nullptr;
  Constructs constructs;
  struct Arrival {
    PHINode *phi;
    Value *value;
    BasicBlock *from;
  };
  std::vector<Arrival> arrivals;
};

} // namespace

Result<Constructs> structurize(Function &function) { return Structurizer(function).run(); }

} // namespace spvfit
