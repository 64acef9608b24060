// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Handles.h"

#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"

#include <llvm/ADT/SetVector.h>
#include <spirv/unified1/spirv.hpp>

using namespace llvm;

namespace spvfit {

static constexpr StringLiteral handleFunction = "spvfit.handle.";

bool isSampler(const Type *type) {
  return type->isTargetExtTy() && type->getTargetExtName() == "spirv.Sampler";
}

std::optional<ImageInfo> describeImage(const Type *type) {
  // The operands of OpTypeImage, after the sampled type.
  enum Parameter : uint8_t { Dim, Depth, Arrayed, Multisampled, Sampled, Format, Access, Count };
  const auto *image = dyn_cast<TargetExtType>(type);
  if (image == nullptr ||
      !is_contained<StringRef>({"spirv.Image", "spirv.SignedImage"}, image->getName()) ||
      image->getNumIntParameters() != Count || image->getIntParameter(Multisampled) != 0 ||
      image->getIntParameter(Access) > spv::AccessQualifierReadWrite)
    return std::nullopt;
  const unsigned dim = image->getIntParameter(Dim);
  if (dim > spv::Dim3D && dim != spv::DimBuffer)
    return std::nullopt;
  return ImageInfo{dim == spv::DimBuffer ? 1 : dim + 1, image->getIntParameter(Arrayed) != 0,
                   dim == spv::DimBuffer, static_cast<ImageAccess>(image->getIntParameter(Access))};
}

std::optional<ImageBuiltin> imageBuiltinOf(const CallInst &call) {
  const Function *callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || call.arg_empty() ||
      !call.getArgOperand(0)->getType()->isTargetExtTy())
    return std::nullopt;
  const std::string name = sourceName(*callee);
  using enum ImageBuiltin::Kind;
  for (auto [prefix, kind] : {std::pair("read_image", Read), std::pair("write_image", Write),
                              std::pair("get_image_", Query)})
    if (StringRef rest = name; rest.consume_front(prefix))
      return ImageBuiltin{kind, rest.str()};
  return std::nullopt;
}

std::string texelTypeOf(const Argument &image) {
  SetVector<const Value *> holders;
  holders.insert(&image);
  for (size_t next = 0; next < holders.size(); ++next)
    for (const Use &use : holders[next]->uses()) {
      const auto *call = dyn_cast<CallInst>(use.getUser());
      if (call == nullptr) {
        holders.insert(isa<StoreInst>(use.getUser()) ? use.getUser()->getOperand(1)
                                                     : use.getUser());
      } else if (const std::optional<ImageBuiltin> builtin = imageBuiltinOf(*call)) {
        if (builtin->kind != ImageBuiltin::Kind::Query)
          return StringSwitch<const char *>(builtin->suffix)
              .Case("i", "i32")
              .Case("ui", "u32")
              .Default("f32");
      } else if (const Function *callee = call->getCalledFunction();
                 callee != nullptr && use.getOperandNo() < callee->arg_size()) {
        holders.insert(callee->getArg(use.getOperandNo()));
      }
    }
  return {};
}

Value *createArgumentHandle(IRBuilderBase &builder, Type *type, unsigned position) {
  Module &module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(handleFunction.str() + typeName(*type), type,
                                                       builder.getInt32Ty()),
                            builder.getInt32(position));
}

std::optional<unsigned> argumentPositionOf(const Value &handle) {
  const auto *call = dyn_cast<CallInst>(&handle);
  if (call == nullptr || !call->getCalledFunction()->getName().starts_with(handleFunction) ||
      call->arg_size() != 1 || !isa<ConstantInt>(call->getArgOperand(0)))
    return std::nullopt;
  return immediateOf(*call, 0);
}

} // namespace spvfit
