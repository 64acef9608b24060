// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A pointer inside a struct that a kernel takes by value, as in an array of Julia's. Vulkan cannot
// follow the address that the host put there, so each becomes a buffer after the other arguments.

#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Passes.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace spvfit {
namespace {

struct MemberPointer {
  Argument *argument;
  SmallVector<unsigned> path;
  Type *type;
};

/// More than any device binds. Those past it stay the host's, and are refused.
constexpr size_t mostPointers = 256;

void collect(const MemberPointer &at, std::vector<MemberPointer> &found) {
  if (at.type->isPointerTy() && at.type->getPointerAddressSpace() != LocalSpace &&
      found.size() < mostPointers)
    found.push_back(at);
  if (!at.type->isAggregateType())
    return;
  const uint64_t count =
      at.type->isArrayTy() ? at.type->getArrayNumElements() : at.type->getStructNumElements();
  for (unsigned index = 0; index < count; ++index) {
    const size_t before = found.size();
    MemberPointer member{at.argument, at.path, ExtractValueInst::getIndexedType(at.type, index)};
    member.path.push_back(index);
    collect(member, found);
    if (at.type->isArrayTy() && found.size() == before)
      break;
  }
}

std::vector<MemberPointer> memberPointersOf(Function &kernel) {
  std::vector<MemberPointer> found;
  for (Argument &argument : kernel.args())
    if (Type *type = valueTypeOf(argument); type != nullptr && type->isAggregateType())
      collect({&argument, {}, type}, found);
  return found;
}

void bindIn(Function &kernel) {
  const std::vector<MemberPointer> members = memberPointersOf(kernel);
  if (members.empty())
    return;
  IRBuilder<> builder(kernel.getContext());
  SmallVector<Type *> parameters(kernel.getFunctionType()->params());
  parameters.append(members.size(), builder.getPtrTy(GlobalSpace));
  Function *bound = moveBody(kernel, parameters);
  bound->setAttributes(kernel.getAttributes());
  bound->copyMetadata(&kernel, 0);

  builder.SetInsertPointPastAllocas(bound);
  for (auto [before, after] : zip(kernel.args(), bound->args())) {
    after.takeName(&before);
    Value *value = &after;
    AllocaInst *copy = nullptr;
    for (auto [member, buffer] : zip(members, drop_begin(bound->args(), kernel.arg_size()))) {
      if (member.argument != &before)
        continue;
      Type *type = valueTypeOf(before);
      std::string name = after.hasName() ? after.getName().str() : utostr(after.getArgNo());
      SmallVector<Value *> indices{builder.getInt32(0)};
      for (const unsigned index : member.path) {
        name += "." + utostr(index);
        indices.push_back(builder.getInt32(index));
      }
      buffer.setName(name);
      Value *pointer = builder.CreateAddrSpaceCast(&buffer, member.type);
      if (!before.getType()->isPointerTy()) {
        value = builder.CreateInsertValue(value, pointer, member.path);
        continue;
      }
      if (copy == nullptr) {
        copy = copyToVariable(builder, type, &after, after.getParamAlign(), PrivateSpace);
        value = builder.CreateAddrSpaceCast(copy, after.getType());
      }
      builder.CreateAlignedStore(pointer, builder.CreateInBoundsGEP(type, copy, indices), Align(1));
    }
    before.replaceAllUsesWith(value);
  }
  kernel.eraseFromParent();
}

} // namespace

bool hasMemberPointers(Module &module) {
  return any_of(make_filter_range(module, isKernel),
                [](Function &kernel) { return !memberPointersOf(kernel).empty(); });
}

void bindMemberPointers(Module &module) {
  for (Function &kernel : make_early_inc_range(module))
    if (isKernel(kernel))
      bindIn(kernel);
  // The host's bits must not seem to reach a member that is taken out again.
  runPipeline(module, "function(sroa,instsimplify)");
}

} // namespace spvfit
