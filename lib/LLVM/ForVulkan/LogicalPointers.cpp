// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Pointers as an offset and a tag. No buffer on Vulkan reaches 4 GiB, so the low
// word of any index is enough, and its other words die unread.

#include "HostPointers.h"
#include "MemoryLayout.h"
#include "Specialize.h"
#include "spvfit/Core/Recipes.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Decode.h"
#include "LLVM/Legalize/FunctionLegalizer.h"
#include "LLVM/Stages.h"

using namespace llvm;

namespace spvfit {
namespace {

class LogicalLegalizer final : public FunctionLegalizer {
public:
  LogicalLegalizer(Function &old, const FunctionMap &replacements, const Target &target,
                   MemoryLayout &memory)
      : FunctionLegalizer(old, replacements, target), memory(memory),
        pointers(memory.pointersOf(old)), hostPointers(findHostPointers(old, pointers)) {}

protected:
  Status bindRoots() override {
    for (Root &root : pointers.roots()) {
      if (const auto *argument = dyn_cast<Argument>(root.object))
        root.replacement = replacement.getArg(argument->getArgNo());
      else if (Status status = memory.createReplacement(root, old, builder); !status)
        return status;
      const Integer start = makePointer(graph.word(0), graph.word(root.tag));
      values.define(root.object, {values.fromLanes(root.object->getType(), {start})});
    }
    return Success{};
  }

  Leaves operandFor(const Value *user, Value *value) override {
    return inUnits(value, user != nullptr ? pointers.unitOf(user) : 1);
  }

  Parts argumentFor(Value *value) override {
    if (!value->getType()->isPointerTy())
      return FunctionLegalizer::argumentFor(value);
    return {pointers.rootsOf(value).front()->replacement};
  }

  Result<bool> visitPointerInstruction(Instruction &instruction) override {
    if (any_of(valueOperands(instruction),
               [](const Use &use) { return isa<Function, BlockAddress>(use); }))
      return refuse(instruction, "SPIR-V has no pointers to code");
    if (accessedPointer(instruction) != nullptr) {
      if (Status status = checkAccess(instruction); !status)
        return status.error();
      return false;
    }
    if (auto *gep = dyn_cast<GetElementPtrInst>(&instruction))
      visitGetElementPtr(*gep);
    else if (isa<ICmpInst>(instruction) &&
             instruction.getOperand(0)->getType()->isPtrOrPtrVectorTy())
      visitComparison(cast<ICmpInst>(instruction));
    else if (const std::optional<unsigned> unit = offsetUnitOf(instruction))
      visitOffset(instruction, *unit);
    else if (isa<AddrSpaceCastInst>(instruction))
      values.define(&instruction, operandFor(&instruction, instruction.getOperand(0)));
    else
      return isa<AllocaInst>(instruction);
    return true;
  }

  Integer onMemoryOf(Instruction &access, AccessBody body) override {
    Value *pointer = accessedPointer(access);
    const unsigned unit = pointers.unitOf(pointer);
    const Integer place = inUnits(pointer, unit).front().lanes.front();
    auto runOn = [&](const Root *root) {
      RootMemory cells(*root, access, words, values);
      return body(cells, {offsetIn(place), unit * 8, accessAlignmentBits(access)});
    };
    const SmallVector<Root *, 1> roots = pointers.rootsAccessedBy(access);
    if (roots.empty()) // Through null: the source is undefined if it gets here.
      return Integer::constant(graph, accessBits(access), 0);
    if (roots.size() == 1)
      return runOn(roots.front());
    return {accessBits(access), switchOnTag(tagIn(place), roots, runOn)};
  }

  Integer encodeAddress(const Integer &pointer, Type *type) override {
    return memory.addresses().encode(pointer,
                                     layout.getPointerSizeInBits(type->getPointerAddressSpace()));
  }

  Integer decodeAddress(const Integer &address) override {
    return memory.addresses().decode(address);
  }

private:
  /// The value, with a pointer's offset counted in `unit` bytes.
  Leaves inUnits(Value *value, unsigned unit) {
    Leaves leaves = values.get(value);
    if (!value->getType()->isPointerTy())
      return leaves;
    Integer &pointer = leaves.front().lanes.front();
    pointer =
        isa<ConstantData>(value)
            ? nullPointer(graph, unit)
            : makePointer(offsetIn(pointer) * (pointers.unitOf(value) / unit), tagIn(pointer));
    return leaves;
  }

  Status checkAccess(Instruction &access) const {
    const Value *pointer = accessedPointer(access);
    const bool isFixed =
        isa<IntToPtrInst>(pointer) && isa<Constant>(cast<Instruction>(pointer)->getOperand(0));
    if (hostPointers.contains(pointer) || isFixed)
      return refuse(access, "the pointer comes from outside the kernel, where Vulkan cannot follow "
                            "it; pass the memory as a buffer argument");
    for (const Root *root : access.isAtomic() ? pointers.rootsOf(pointer) : ArrayRef<Root *>()) {
      if (Status status = checkAtomic(access, *root); !status)
        return status;
      if (needsSplit(access, *root))
        pointers.warnOfOverlaps(*root, access);
    }
    return Success{};
  }

  /// Neighbouring elements then have one base, and the rest can become the accesses' offsets.
  static std::pair<Value *, uint32_t> withoutStep(Value *index) {
    auto *sum = dyn_cast<BinaryOperator>(index);
    if (sum != nullptr && sum->getOpcode() == Instruction::Add &&
        sum->getType()->isIntegerTy(hostWordBits))
      if (auto *step = dyn_cast<ConstantInt>(sum->getOperand(1)))
        return {sum->getOperand(0), step->getZExtValue()};
    return {index, 0};
  }

  void visitGetElementPtr(GetElementPtrInst &gep) {
    const OffsetSum sum = offsetOf(gep);
    const unsigned unit = pointers.unitOf(&gep);
    auto scaled = [&](uint64_t bytes) { return static_cast<uint32_t>(bytes / unit); };
    auto add = [](Integer &pointer, Node amount) {
      pointer = makePointer(offsetIn(pointer) + amount, tagIn(pointer));
    };

    Lanes result = broadcast(inUnits(gep.getPointerOperand(), unit).front().lanes, gep.getType());
    uint32_t constant = scaled(sum.constant);
    for (const OffsetSum::Term &term : sum.terms) {
      const auto [base, step] = withoutStep(term.index);
      constant += step * scaled(term.scale);
      for (auto [pointer, index] : zip(result, broadcast(values.lanesOf(base), gep.getType())))
        add(pointer,
            resize(index, hostWordBits, Signedness::Signed).lowWord() * scaled(term.scale));
    }
    for (Integer &pointer : result)
      add(pointer, graph.word(constant));
    defineLanes(gep, result);
  }

  void visitOffset(Instruction &call, unsigned unit) {
    const unsigned known = std::min(unit, pointers.unitOf(call.getOperand(0)));
    const Node offset = offsetIn(inUnits(call.getOperand(0), known).front().lanes.front());
    defineLanes(call, {Integer(shiftRightSigned(offset, Log2_32(unit / known)))});
  }

  void visitComparison(ICmpInst &compare) {
    const unsigned unit =
        std::min(pointers.unitOf(compare.getOperand(0)), pointers.unitOf(compare.getOperand(1)));
    auto key = [&](const Integer &pointer) {
      const Node offset = compare.isEquality() ? offsetIn(pointer) : biasedOffset(pointer, unit);
      return compare.hasMetadata(compareOffsetsOnly) ? Integer(offset)
                                                     : makePointer(offset, tagIn(pointer));
    };
    const Leaves left = inUnits(compare.getOperand(0), unit);
    const Leaves right = inUnits(compare.getOperand(1), unit);
    Lanes result;
    for (auto [a, b] : zip(left.front().lanes, right.front().lanes))
      result.push_back(lower(decodeComparison(compare), std::array{key(a), key(b)}).front());
    defineLanes(compare, result);
  }

  Nodes switchOnTag(Node tag, ArrayRef<Root *> roots, function_ref<Integer(const Root *)> runOn) {
    Value *selector = words.materialize(tag);
    BasicBlock *join = words.createBlock("accessed");
    SwitchInst *choice = builder.CreateSwitch(selector, join);
    SmallVector<PHINode *> results;
    for (const Root *root : roots) {
      builder.SetInsertPoint(words.createBlock("in." + root->object->getName()));
      if (root == roots.back())
        choice->setDefaultDest(builder.GetInsertBlock());
      else
        choice->addCase(builder.getInt32(root->tag), builder.GetInsertBlock());
      const size_t mark = words.mark();
      for (auto [index, word] : enumerate(words.materializeAll(runOn(root).dirtyWords()))) {
        if (index == results.size())
          results.push_back(PHINode::Create(word->getType(), roots.size(), "", join));
        results[index]->addIncoming(word, builder.GetInsertBlock());
      }
      builder.CreateBr(join);
      words.rewind(mark);
    }
    builder.SetInsertPoint(join);
    Nodes nodes;
    for (PHINode *phi : results)
      nodes.push_back(words.input(phi));
    return nodes;
  }

  MemoryLayout &memory;
  PointerAnalysis &pointers;
  SmallPtrSet<const Value *, 8> hostPointers;
};

} // namespace

Status legalizeWithLogicalPointers(Function &old, const FunctionMap &replacements,
                                   const Target &target, MemoryLayout &memory) {
  return LogicalLegalizer(old, replacements, target, memory).run();
}

} // namespace spvfit
