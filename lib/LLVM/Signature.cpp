// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/LLVM/Signature.h"

#include "Types.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace spvfit {
namespace {

bool isNumber(const Type *type) {
  const std::optional<Scalar> scalar = tryScalarOf(type);
  return scalar && !type->isPtrOrPtrVectorTy() && scalar->width >= 8 &&
         isPowerOf2_32(scalar->width);
}

bool fits(const Type *type, char letter, const Type *main) {
  auto hasLanes = [&] {
    return isNumber(type) && type->isVectorTy() == main->isVectorTy() &&
           laneCount(type) == laneCount(main);
  };
  // clang-format off
  switch (letter) {
  case 'T': return isNumber(type);
  case 'F': return isNumber(type) && type->isFPOrFPVectorTy();
  case 'I': return isNumber(type) && type->isIntOrIntVectorTy();
  case 'V': return isNumber(type) && type->isVectorTy();
  case 'S': return isNumber(type) && !type->isVectorTy();
  case 'J': return isNumber(type) && type->isIntegerTy();
  case 'X': return fits(type, 'F', main) && (laneCount(type) == 3 || laneCount(type) == 4);
  case 'O': return fits(type, 'V', main) && type->getScalarType() == main->getScalarType();
  case 'A': return !type->isVoidTy();
  case 'e': return type == main->getScalarType();
  case 's': return type == main || type == main->getScalarType();
  case 'c': return hasLanes();
  case 'r': return hasLanes() && type->isIntOrIntVectorTy();
  case 'n': return hasLanes() && type->isIntOrIntVectorTy(32);
  case 'b': return hasLanes() && type->isIntOrIntVectorTy(main->getScalarSizeInBits());
  case 'w': return hasLanes() && type->isIntOrIntVectorTy(2 * main->getScalarSizeInBits());
  case 'm': return fits(type, 'n', main) || type->isIntegerTy(32);
  case 'h': return type->getScalarType()->isFloatTy() && laneCount(type) == 2;
  case 'q': return type->isIntOrIntVectorTy(32) && laneCount(type) == 4;
  case 'v': return type->isVoidTy();
  case 'p': return type->isPointerTy();
  case 't': return type->isIntegerTy(1);
  case 'u': return type->isIntegerTy(32);
  case 'z': return type->isIntegerTy(32) || type->isIntegerTy(64);
  default: return false;
  }
  // clang-format on
}

} // namespace

bool hasSignature(const FunctionType &type, StringRef signature) {
  const ArrayRef<Type *> types = type.subtypes();
  const bool isOpen = signature.consume_back("*");
  if (type.isVarArg() || types.size() < signature.size() ||
      (!isOpen && types.size() != signature.size()))
    return false;
  const size_t firstCapital = signature.find_if(isUpper);
  const Type *main = types[firstCapital == StringRef::npos ? 0 : firstCapital];
  return all_of(seq(types.size()), [&](size_t position) {
    const char letter = position < signature.size() ? signature[position] : 'u';
    return fits(types[position], letter, main) &&
           (!isUpper(letter) || types[position] == types[signature.find(letter)]);
  });
}

std::string mangleBuiltin(StringRef name, StringRef parameters) {
  return ("_Z" + Twine(name.size()) + name + parameters).str();
}

CallInst *callByName(IRBuilderBase &builder, StringRef name, Type *result,
                     ArrayRef<Value *> arguments) {
  const auto types = map_to_vector(arguments, std::mem_fn(&Value::getType));
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      name, FunctionType::get(result, types, false));
  CallInst *call = builder.CreateCall(callee, arguments);
  if (const auto *function = dyn_cast<Function>(callee.getCallee()))
    call->setCallingConv(function->getCallingConv());
  return call;
}

std::string mangleFloatBuiltin(StringRef name, const Type &type) {
  std::string mangled = mangleBuiltin(name, "");
  if (type.isVectorTy())
    mangled += "Dv" + std::to_string(laneCount(&type)) + "_";
  if (type.getScalarSizeInBits() == 16)
    return mangled + "Dh";
  return mangled + (type.getScalarSizeInBits() == 32 ? "f" : "d");
}

} // namespace spvfit
