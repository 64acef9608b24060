// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Roots.h"

#include <algorithm>
#include <bit>

namespace spvfit::rewriter {
namespace {

template <typename Visit> void forEachInBody(const spirv::Function &function, Visit visit) {
  for (const spirv::Block &block : function.blocks)
    std::ranges::for_each(block.instructions, visit);
}

} // namespace

Roots::Roots(const Input &input, const Target &target, TypeMap &types, Output &output)
    : input(input), target(target), types(types), output(output) {
  for (const Instruction &global : input.module.globals)
    if (global.opcode == spv::OpVariable)
      addRoot(global);
  for (const spirv::Function &function : input.module.functions)
    for (const Instruction &instruction : function.header)
      if (instruction.opcode == spv::OpFunctionParameter)
        parameters[function.id()].push_back(instruction.result);
  for (bool hasGrown = true; hasGrown;) {
    hasGrown = false;
    for (const spirv::Function &function : input.module.functions)
      hasGrown |= traceOrigins(function);
  }
  packWorkgroupArrays();
  for (const spirv::Function &function : input.module.functions)
    forEachInBody(function, [&](const Instruction &instruction) { countAccess(instruction); });
}

void Roots::addRoot(const Instruction &variable) {
  const Id id = variable.result;
  origins[id] = {id};
  const Type &pointee = input.pointeeOf(id);
  const Type &block = pointee.isArray() ? input.type(pointee.element) : pointee;
  const bool isOldBuffer = input.decoration(block.id, spv::DecorationBufferBlock).has_value();
  if (!isOldBuffer && !input.decoration(block.id, spv::DecorationBlock))
    return;

  const spv::StorageClass storage = input.typeOf(id).storage;
  StorageClass kind = StorageClass::Buffer;
  if (storage == spv::StorageClassUniform && !isOldBuffer)
    kind = StorageClass::Uniform;
  else if (storage == spv::StorageClassPushConstant)
    kind = StorageClass::PushConstant;
  else if (storage == spv::StorageClassWorkgroup)
    kind = StorageClass::Workgroup;
  else if (storage != spv::StorageClassStorageBuffer && storage != spv::StorageClassUniform &&
           storage != spv::StorageClassShaderRecordBufferKHR)
    return;

  // Workgroup blocks all overlap, so having no binding they rightly share a key.
  Usage &usage = usages[{input.decoration(id, spv::DecorationDescriptorSet).value_or(~0U),
                         input.decoration(id, spv::DecorationBinding).value_or(storage)}];
  const bool lacksBytes =
      isOldBuffer && (cellSizes(storage, kind) & 8) == 0 &&
      input.contains(block, [](const Type &number) { return number.scalar.width == 8; });
  roots.emplace(id, Root{id, storage, kind, &block, pointee.isArray() ? &pointee : nullptr, &usage,
                         lacksBytes || types.needsFlattening(block, kind)});
}

void Roots::packWorkgroupArrays() {
  // A word for each narrow element is faster, so that stays while it is sure to fit.
  const uint64_t guaranteedBytes = std::max<uint64_t>(16384, target.limits.workgroupBytes);
  uint64_t widened = 0;
  std::vector<Id> candidates;
  for (const Instruction &global : input.module.globals) {
    if (global.opcode != spv::OpVariable || wordAt(global, 0) != spv::StorageClassWorkgroup)
      continue;
    const Type &array = input.pointeeOf(global.result);
    const Type *element = &array;
    while (element->isArray())
      element = &input.type(element->element);
    widened += input.packedBytes(array, 4);
    if (array.isArray() && input.hasFixedSize(array) && element->isNumber() &&
        element->scalar.width <= 16 && !types.shapeOf(*element).isNative &&
        global.operands.size() == 1 && !sharesPointer.contains(global.result))
      candidates.push_back(global.result);
  }
  if (widened <= guaranteedBytes)
    return;
  for (Id variable : candidates)
    roots.emplace(variable, Root{.variable = variable,
                                 .storage = spv::StorageClassWorkgroup,
                                 .kind = StorageClass::Workgroup,
                                 .block = &input.pointeeOf(variable),
                                 .descriptors = nullptr,
                                 .usage = &usages[{~1U, variable.value}],
                                 .isFlat = true,
                                 .isPacked = true});
}

bool Roots::flowsInto(Id from, Id to, bool isDirect) {
  const std::set<Id> *sources = origins.find(from);
  if (sources == nullptr)
    return false;
  if (!isDirect)
    passedOn.insert(from);
  std::set<Id> &known = origins[to];
  if (std::ranges::includes(known, *sources))
    return false;
  known.insert(sources->begin(), sources->end());
  if (known.size() > 1)
    sharesPointer.insert(known.begin(), known.end());
  return true;
}

bool Roots::traceOrigins(const spirv::Function &function) {
  bool hasGrown = false;
  forEachInBody(function, [&](const Instruction &instruction) {
    const spv::Op opcode = instruction.opcode;
    if (opcode == spv::OpFunctionCall) {
      // A function's own id stands for what it returns.
      const Id callee = idAt(instruction, 0);
      hasGrown |= flowsInto(callee, instruction.result);
      for (size_t i = 1; i < instruction.operands.size(); ++i)
        hasGrown |= flowsInto(idAt(instruction, i), parameters.at(callee).at(i - 1));
    } else if (opcode == spv::OpReturnValue) {
      hasGrown |= flowsInto(idAt(instruction, 0), function.id());
    } else if (isAccessChain(opcode) || opcode == spv::OpCopyObject || opcode == spv::OpPhi ||
               opcode == spv::OpSelect) {
      for (Operand operand : instruction.operands)
        hasGrown |= flowsInto(operand.id(), instruction.result, isAccessChain(opcode));
    }
  });
  return hasGrown;
}

std::vector<Usage *> Roots::usagesOf(Id pointer) {
  if (input.typeOf(pointer).isAddress())
    return {&addressed};
  std::vector<Usage *> found;
  if (const std::set<Id> *sources = origins.find(pointer))
    for (Id variable : *sources)
      if (const auto root = roots.find(variable); root != roots.end())
        found.push_back(root->second.usage);
  return found;
}

const Usage *Roots::usageOf(Id pointer) const {
  if (input.typeOf(pointer).isAddress())
    return &addressed;
  const std::set<Id> *sources = origins.find(pointer);
  const auto root = sources == nullptr ? roots.end() : roots.find(*sources->begin());
  return root == roots.end() ? nullptr : root->second.usage;
}

void Roots::countAtomic(const Instruction &atomic) {
  const Id pointer = idAt(atomic, 0);
  const unsigned bits = input.pointeeOf(pointer).scalar.width;
  constexpr uint32_t orderings =
      uint32_t{spv::MemorySemanticsAcquireMask} | spv::MemorySemanticsReleaseMask |
      spv::MemorySemanticsAcquireReleaseMask | spv::MemorySemanticsSequentiallyConsistentMask;
  const bool isRelaxed = (input.constant(idAt(atomic, 2)).value_or(orderings) & orderings) == 0;
  for (Usage *usage : usagesOf(pointer)) {
    usage->isWritten = true;
    if (const std::optional<AtomicOp> op = decodeAtomic(atomic.opcode))
      usage->census.addUpdate(*op, bits, isRelaxed, input.isUsed(atomic.result));
    else
      usage->census.addOtherAccess();
  }
  if (target.hasAtomic(bits) || input.pointeeOf(pointer).scalar.isFloat() ||
      !origins.contains(pointer))
    return;
  for (Id variable : origins.at(pointer))
    if (const auto root = roots.find(variable); root != roots.end())
      root->second.isFlat = true;
}

void Roots::countAccess(const Instruction &instruction) {
  const spv::Op opcode = instruction.opcode;
  if (isAtomic(opcode)) {
    countAtomic(instruction);
    return;
  }
  if (opcode != spv::OpLoad && opcode != spv::OpStore && opcode != spv::OpCopyMemory &&
      opcode != spv::OpExtInst)
    return;
  if (opcode == spv::OpExtInst && input.instructionSet(instruction).starts_with("NonSemantic."))
    return;
  for (size_t i = 0; i < instruction.operands.size(); ++i) {
    const Operand operand = instruction.operands[i];
    if (!operand.isId || !input.isValue(operand.id()) || (opcode == spv::OpStore && i != 0))
      continue;
    for (Usage *usage : usagesOf(operand.id())) {
      usage->isWritten |= opcode == spv::OpExtInst || (opcode != spv::OpLoad && i == 0);
      usage->census.addOtherAccess();
    }
  }
}

Root *Roots::flatRootOf(Id pointer) {
  if (const std::set<Id> *sources = origins.find(pointer))
    for (Id variable : *sources)
      if (const auto root = roots.find(variable); root != roots.end() && root->second.isFlat)
        return &root->second;
  return nullptr;
}

bool Roots::anyLacksStorage() const {
  return std::ranges::any_of(roots, [&](const auto &entry) {
    return types.lacksStorage(*entry.second.block, entry.second.kind);
  });
}

} // namespace spvfit::rewriter
