// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each property here spreads from operands to results, and from a stored value through its root to
// all that is loaded from that root.

#include "HostPointers.h"

#include "Specialize.h"

#include "spvfit/LLVM/DeviceCalls.h"
#include "LLVM/Decode.h"
#include "LLVM/Types.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spvfit {
namespace {

using Values = SmallPtrSet<const Value *, 8>;

/// Below this, a number is a position within an object, or a mark such as 1 or -1.
constexpr uint64_t smallestAddress = 4096;

/// The operands that a result's bits come from.
SmallVector<Value *> sourcesOf(Instruction &instruction) {
  if (isa<GetElementPtrInst, ExtractElementInst>(instruction) || instruction.isShift())
    return {instruction.getOperand(0)};
  if (isa<SelectInst>(instruction))
    return {instruction.getOperand(1), instruction.getOperand(2)};
  if (isa<CmpInst>(instruction) || instruction.isTerminator() || offsetUnitOf(instruction))
    return {};
  SmallVector<Value *> sources(valueOperands(instruction));
  if (takesRoots(instruction))
    erase_if(sources, [](const Value *source) { return source->getType()->isPointerTy(); });
  if (const Value *pointer = accessedPointer(instruction))
    sources.erase(isa<StoreInst>(instruction) ? find(drop_begin(sources), pointer)
                                              : sources.begin());
  return sources;
}

/// An alignment test or a distance leaves nothing of an address.
bool losesAddress(Instruction &instruction) {
  const APInt *bound = nullptr;
  return (match(&instruction,
                m_CombineOr(m_And(m_Value(), m_APInt(bound)), m_URem(m_Value(), m_APInt(bound)))) &&
          bound->ult(smallestAddress) && isa<PtrToIntInst>(instruction.getOperand(0))) ||
         match(&instruction, m_Sub(m_PtrToInt(m_Value()), m_PtrToInt(m_Value())));
}

class Flow {
public:
  Flow(Function &function, PointerAnalysis &pointers) : function(function), pointers(pointers) {}

  struct Rules {
    /// Whether the instruction has the property, whatever it is made of.
    function_ref<bool(Instruction &)> starts;
    /// Whether it has it, given that one of its sources does, or the root that it loads from.
    function_ref<bool(Instruction &, const Values &)> continues;
    /// Whether to pass over a store that has several roots to choose from.
    bool needsCertainStores = false;
  };

  Values spread(Values found, SmallPtrSet<const Root *, 8> holders, const Rules &rules) const {
    SmallVector<Instruction *> work(make_pointer_range(instructions(function)));
    while (!work.empty()) {
      Instruction &instruction = *work.pop_back_val();
      bool inherits = any_of(sourcesOf(instruction),
                             [&](const Value *source) { return found.contains(source); });
      const SmallVector<const Root *> roots = rootsReachedBy(instruction);
      auto holds = [&](const Root *root) { return holders.contains(root); };
      if (takesRoots(instruction)) // It may copy from any of them to any other.
        inherits |= any_of(roots, holds);
      else if (accessedPointer(instruction) != nullptr)
        inherits &= !rules.needsCertainStores || roots.size() == 1;
      for (const Root *root : roots)
        if (inherits && holders.insert(root).second) {
          append_range(work, root->accesses);
          append_range(work, root->calls);
        }
      if (accessedPointer(instruction) != nullptr)
        inherits = any_of(roots, holds);
      if ((rules.starts(instruction) || (inherits && rules.continues(instruction, found))) &&
          found.insert(&instruction).second)
        for (User *user : instruction.users())
          work.push_back(cast<Instruction>(user));
    }
    return found;
  }

private:
  SmallVector<const Root *> rootsReachedBy(Instruction &instruction) const {
    SmallVector<const Root *> roots(pointers.rootsOf(accessedPointer(instruction)));
    if (takesRoots(instruction))
      for (const Value *argument : instruction.operand_values())
        append_range(roots, pointers.rootsOf(argument));
    return roots;
  }

  Function &function;
  PointerAnalysis &pointers;
};

} // namespace

Values findHostPointers(Function &function, PointerAnalysis &pointers) {
  if (pointers.decoders().empty())
    return {};
  Values objects;
  SmallPtrSet<const Root *, 8> tables;
  SmallPtrSet<const Root *, 8> inputs;
  for (const Root &root : pointers.roots()) {
    objects.insert(root.object);
    const auto *variable = dyn_cast<GlobalVariable>(root.object);
    if (variable != nullptr && variable->hasInitializer() &&
        variable->getInitializer()->needsRelocation())
      tables.insert(&root);
    if (root.storageClass == StorageClass::Buffer ||
        root.storageClass == StorageClass::PushConstant)
      inputs.insert(&root);
  }
  auto never = [](Instruction &) { return false; };
  auto always = [](Instruction &, const Values &) { return true; };
  auto keepsAddress = [](Instruction &instruction, const Values &) {
    return !losesAddress(instruction);
  };
  const Flow flow(function, pointers);
  const Values addresses = flow.spread(objects, tables, {never, keepsAddress});
  auto isDeviceCall = [](Instruction &instruction) {
    return deviceCallOf(instruction).has_value();
  };
  const Values fromHost = flow.spread({}, inputs, {isDeviceCall, always});
  // A pointer that was in memory may seem to lead to any root. A number stored through it must not
  // make the host's pointer of a variable that only ever holds null.
  const Values surelyFromHost = flow.spread({}, inputs, {isDeviceCall, always, true});

  // A sum of an address and a number of the host's is an address. A choice between them is not.
  const Values numbers = flow.spread(
      {}, {},
      {[&](Instruction &instruction) {
         const bool loadsPointer =
             isa<LoadInst>(instruction) && containsPointer(instruction.getType());
         return (loadsPointer ? surelyFromHost : fromHost).contains(&instruction) &&
                !addresses.contains(&instruction);
       },
       [&](Instruction &instruction, const Values &found) {
         if (!addresses.contains(&instruction) || accessedPointer(instruction) != nullptr)
           return false;
         return isa<PHINode, SelectInst>(instruction) ||
                all_of(sourcesOf(instruction), [&](const Value *source) {
                  return found.contains(source) || !addresses.contains(source);
                });
       }});

  auto isFixed = [](Instruction &instruction) {
    const APInt *address = nullptr;
    return match(&instruction, m_IntToPtr(m_APInt(address))) && address->abs().uge(smallestAddress);
  };
  auto isHostPointer = [&](Instruction &instruction) {
    return containsPointer(instruction.getType()) && numbers.contains(&instruction);
  };

  Values found = flow.spread({}, {}, {isHostPointer, keepsAddress});
  // LLVM also makes such a constant when it copies a union that could have held a pointer, so
  // one that lies in memory says nothing about the pointers beside it.
  found.insert_range(flow.spread({}, {}, {isFixed, [](Instruction &instruction, const Values &) {
                                            return accessedPointer(instruction) == nullptr &&
                                                   !losesAddress(instruction);
                                          }}));
  return found;
}

} // namespace spvfit
