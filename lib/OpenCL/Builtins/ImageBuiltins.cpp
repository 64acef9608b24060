// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Images of halves. Legalization deals with the other image functions, once it knows their images.

#include "BuiltinCall.h"
#include "LLVM/Handles.h"

using namespace llvm;

namespace spvfit {

Value *lowerImageBuiltin(BuiltinCall &c) {
  if (!imageBuiltinOf(c.call))
    return nullptr;
  // Merging two calls would choose between images at run time.
  if (!c.target.traits().hasHandles)
    c.call.addFnAttr(Attribute::NoMerge);
  const bool isWrite = c.name == "write_imageh";
  if ((!isWrite && c.name != "read_imageh") ||
      (c.target.traits().hasHandles && c.target.has(Capability::Float16)))
    return nullptr;

  auto widened = [&](Type *type) {
    return type->isFPOrFPVectorTy() ? type->getWithNewType(c.getFloatTy()) : type;
  };
  SmallVector<Value *> arguments(c.call.args());
  std::string name = c.call.getCalledFunction()->getName().str();
  name[name.find("_imageh") + strlen("_image")] = 'f';
  if (isWrite && StringRef(name).ends_with("Dh")) {
    arguments.back() = c.CreateFPExt(arguments.back(), widened(arguments.back()->getType()));
    name.replace(name.size() - 2, 2, "f");
  }
  FunctionCallee inFloat = c.call.getModule()->getOrInsertFunction(
      name, FunctionType::get(widened(c.resultType()),
                              map_to_vector(arguments, std::mem_fn(&Value::getType)), false));
  if (auto *function = dyn_cast<Function>(inFloat.getCallee()))
    function->setCallingConv(c.call.getCallingConv());
  CallInst *call = c.CreateCall(inFloat, arguments);
  call->setCallingConv(c.call.getCallingConv());
  call->addFnAttr(Attribute::NoMerge);
  return isWrite ? call : c.CreateFPTrunc(call, c.resultType());
}

} // namespace spvfit
