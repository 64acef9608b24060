// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Joins stores of narrow neighbours into one store of a vector.

#include "MLIR/Convert/WordOperations.h"
#include "MLIR/Stages.h"
#include "spvfit/Core/StoreRuns.h"
#include "spvfit/Core/TypePlan.h"

namespace spvfit::mlirhost {
namespace {

constexpr unsigned lookBackDepth = 8;

class Merger {
public:
  explicit Merger(const Options &options) : options(options), indices(options.indexWidth) {}

  void run(Block &block) {
    for (Operation &op : llvm::make_early_inc_range(block)) {
      if (auto store = dyn_cast<memref::StoreOp>(op); store && isNarrow(store))
        add(store);
      else if (!waiting.empty() && !isMemoryEffectFree(&op))
        flush();
    }
    flush();
  }

private:
  bool isNarrow(memref::StoreOp store) const {
    const Type type = store.getValue().getType();
    return store.getIndices().size() == 1 && type.isIntOrFloat() &&
           storageBits(type, options) < hostWordBits;
  }

  /// Each access has its own flat view of the object.
  static std::pair<Value, Type> objectOf(memref::StoreOp store) {
    Operation *view = store.getMemref().getDefiningOp();
    return {isReinterpretation(view) ? view->getOperand(0) : store.getMemref(),
            store.getValue().getType()};
  }

  void add(memref::StoreOp store) {
    const unsigned bits = storageBits(store.getValue().getType(), options);
    // On Vulkan the low word is all of a position.
    const Address address{indices.lowWordOf(store.getIndices().front(), lookBackDepth), bits};
    if ((!waiting.empty() && objectOf(store) != objectOf(waiting.front())) ||
        !runs.add(address, bits)) {
      flush();
      runs.add(address, bits);
    }
    waiting.push_back(store);
  }

  void flush() {
    SmallVector<Operation *> merged;
    for (const std::vector<size_t> &run : runs.take()) {
      if (run.size() == 1)
        continue;
      memref::StoreOp first = waiting[run.front()];
      Builder b(first.getLoc(), waiting.back());
      const Values lanes =
          map_to_vector(run, [&](size_t number) { return waiting[number].getValue(); });
      vector::StoreOp::create(
          b, b.fromScalars(VectorType::get(std::ssize(run), lanes.front().getType()), lanes),
          first.getMemref(), first.getIndices());
      for (size_t number : run)
        merged.push_back(waiting[number]);
    }
    for (Operation *store : merged)
      store->erase();
    waiting.clear();
  }

  const Options &options;
  WordReader indices;
  StoreRuns runs;
  SmallVector<memref::StoreOp> waiting;
};

} // namespace

void mergeNarrowStores(Operation *scope, const Options &options) {
  Merger merger(options);
  if (!options.target.traits().hasPhysicalPointers)
    scope->walk([&](Block *block) { merger.run(*block); });
}

} // namespace spvfit::mlirhost
