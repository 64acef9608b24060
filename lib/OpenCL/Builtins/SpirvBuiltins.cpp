// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The __spirv_ functions that one invocation computes alone.

#include "SpirvBuiltins.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace spvfit {
namespace {

/// With the same arguments and result.
Value *forwardAs(BuiltinCall &c, const Twine &name, StringRef parameters) {
  return forward(c, name, parameters, SmallVector<Value *>(c.call.args()), c.resultType());
}

/// OpenCL.std has a load's length and a store's rounding as a last operand.
Value *moveVector(BuiltinCall &c, StringRef name) {
  const bool isStore = name.starts_with("vstore");
  const size_t numOperands = isStore ? 3 : 2;
  if (c.call.arg_size() < numOperands)
    return nullptr;
  StringRef rounding;
  if (name.consume_back("_r")) {
    const auto *mode = dyn_cast<ConstantInt>(c.raw(c.call.arg_size() - 1));
    if (mode == nullptr || mode->uge(roundingSuffixes.size()))
      return nullptr;
    rounding = roundingSuffixes[mode->getZExtValue()];
  }
  name.consume_back("n");
  return forward(
      c, name + lengthOf(isStore ? c.raw(0)->getType() : c.resultType()) + rounding, c.parameters,
      SmallVector<Value *>(c.call.arg_begin(), c.call.arg_begin() + numOperands), c.resultType());
}

/// OpenCL.std, whose names tell signed from unsigned.
Value *lowerExtended(BuiltinCall &c, StringRef name) {
  if (name.starts_with("vload") || name.starts_with("vstore"))
    return moveVector(c, name);
  if (name.consume_front("s_"))
    return forwardAs(c, name, asSigned);
  if (name.consume_front("u_"))
    return forwardAs(c, name, asUnsigned);
  return forwardAs(c,
                   StringSwitch<StringRef>(name)
                       .Case("fclamp", "clamp")
                       .Case("fmax_common", "max")
                       .Case("fmin_common", "min")
                       .Default(name),
                   c.parameters);
}

/// As in ConvertFToU_Ruchar4_sat_rte. `suffixes` follow the "_R".
Value *lowerConversion(BuiltinCall &c, StringRef name, StringRef suffixes) {
  const bool saturates = name.consume_front("Sat") || suffixes.contains("_sat");
  // What is left starts with the operand's kind, and ends with the result's.
  if ((!name.consume_front("Convert") && !name.consume_back("Convert")) ||
      !is_contained<StringRef>({"F", "S", "U", "FToS", "FToU", "SToF", "UToF", "SToU", "UToS"},
                               name))
    return nullptr;
  return forwardAs(c,
                   Twine("convert_") + (name.back() == 'U' ? "u" : "") + nameOf(c.resultType()) +
                       (saturates ? "_sat" : "") + suffixes.substr(suffixes.rfind("_rt")),
                   name.front() == 'U' ? asUnsigned : asSigned);
}

/// A vector of bools may be one of bytes here.
Value *lowerRelation(BuiltinCall &c, StringRef name) {
  if (!c.resultType()->isIntOrIntVectorTy())
    return nullptr;
  if ((name == "Any" || name == "All") && c.call.arg_size() == 1 && !c.resultType()->isVectorTy() &&
      isa<FixedVectorType>(c.raw(0)->getType()) && c.raw(0)->getType()->isIntOrIntVectorTy()) {
    Value *flags = c.CreateIsNotNull(c.raw(0));
    return c.CreateZExt(name == "Any" ? c.CreateOrReduce(flags) : c.CreateAndReduce(flags),
                        c.resultType());
  }
  const StringRef function = StringSwitch<StringRef>(name)
                                 .Case("IsNan", "isnan")
                                 .Case("IsInf", "isinf")
                                 .Case("IsFinite", "isfinite")
                                 .Case("IsNormal", "isnormal")
                                 .Case("SignBitSet", "signbit")
                                 .Case("Ordered", "isordered")
                                 .Case("Unordered", "isunordered")
                                 .Case("FOrdEqual", "isequal")
                                 .Case("FUnordNotEqual", "isnotequal")
                                 .Cases({"LessOrGreater", "FOrdNotEqual"}, "islessgreater")
                                 .Case("FOrdLessThan", "isless")
                                 .Case("FOrdLessThanEqual", "islessequal")
                                 .Case("FOrdGreaterThan", "isgreater")
                                 .Case("FOrdGreaterThanEqual", "isgreaterequal")
                                 .Default("");
  return function.empty() ? nullptr : forwardAs(c, function, "");
}

/// The explicit cast gives null for a pointer into another space. On Vulkan that must be known
/// here.
Value *castFromGeneric(BuiltinCall &c, bool isExplicit) {
  if (c.target.traits().hasOpenCLBuiltins || !c.has("pp*"))
    return nullptr;
  const unsigned wanted = c.resultType()->getPointerAddressSpace();
  SmallVector<const Value *> objects;
  getUnderlyingObjects(c.raw(0), objects);
  const auto spaces = map_to_vector(
      objects, [](const Value *object) { return object->getType()->getPointerAddressSpace(); });
  if (!isExplicit || (all_equal(spaces) && is_contained(spaces, wanted)))
    return c.CreateAddrSpaceCast(c.raw(0), c.resultType());
  return is_contained(spaces, wanted) || is_contained(spaces, GenericSpace)
             ? nullptr
             : Constant::getNullValue(c.resultType());
}

} // namespace

Value *forward(BuiltinCall &c, const Twine &name, StringRef parameters, ArrayRef<Value *> arguments,
               Type *result) {
  auto widened = [&](Type *type) {
    return type->isIntOrIntVectorTy(1) ? type->getWithNewBitWidth(32) : type;
  };
  const auto passed = map_to_vector(arguments, [&](Value *argument) {
    return c.CreateZExt(argument, widened(argument->getType()));
  });
  const auto types = map_to_vector(passed, std::mem_fn(&Value::getType));
  CallInst *call = c.CreateCall(FunctionType::get(widened(result), types, false),
                                c.call.getCalledOperand(), passed);
  if (isa<FPMathOperator>(call) && isa<FPMathOperator>(c.call))
    call->copyFastMathFlags(&c.call);
  const std::string spelled = name.str();
  BuiltinCall other(*call, spelled, parameters, c.target);
  other.interface = c.interface;
  Value *value = lowerBuiltin(other);
  if (value == call)
    value = &c.call;
  call->eraseFromParent();
  c.SetInsertPoint(&c.call);
  return value != nullptr && result->isIntOrIntVectorTy(1) ? c.CreateIsNotNull(value) : value;
}

Value *lowerSpirvBuiltin(BuiltinCall &call) {
  StringRef spelled = call.name;
  if (!spelled.consume_front("__spirv_"))
    return nullptr;
  // The result's type may follow, since a mangled name lacks it.
  auto [name, suffixes] = spelled.split("_R");
  if (name.consume_front("ocl_"))
    return lowerExtended(call, name);
  if (name == "Dot" || name == "BitCount")
    return forwardAs(call, name == "Dot" ? "dot" : "popcount", call.parameters);
  if (name.starts_with("GenericCastToPtr"))
    return castFromGeneric(call, name.contains("Explicit"));
  if (name == "BitReverse" && call.has("II"))
    return call.unary(Intrinsic::bitreverse, call.raw(0));
  if (Value *value = lowerConversion(call, name, suffixes))
    return value;
  if (Value *value = lowerRelation(call, name))
    return value;
  return lowerSpirvGroupBuiltin(call, name);
}

} // namespace spvfit
