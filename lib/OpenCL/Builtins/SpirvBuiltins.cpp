// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The __spirv_ functions of SYCL, Julia and the Translator, for Vulkan, as OpenCL C's builtins. On
// OpenCL the writer makes each the instruction that it names.

#include "BuiltinCall.h"
#include "OpenCL/BackEnd/Library.h"
#include "spvfit/SPIRV/Module.h"

#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace spvfit {
namespace {

constexpr StringLiteral asSigned = "int";
constexpr StringLiteral asUnsigned = "unsigned int";

/// Lowers a call to another builtin in the place of this one.
Value *forward(BuiltinCall &c, const Twine &name, StringRef parameters, ArrayRef<Value *> arguments,
               Type *result) {
  const auto types = map_to_vector(arguments, std::mem_fn(&Value::getType));
  CallInst *call =
      c.CreateCall(FunctionType::get(result, types, false), c.call.getCalledOperand(), arguments);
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
  return value;
}

Value *lowerQuery(BuiltinCall &c, StringRef name) {
  SmallVector<Value *> arguments(c.call.args());
  // As in __spirv_GlobalInvocationId_x.
  const auto [variable, axis] = name.split('_');
  if (axis.size() == 1 && StringRef("xyz").contains(axis))
    arguments.push_back(c.getInt32(axis.front() - 'x'));
  const StringRef function = queryOfVariable(variable);
  return function.empty() ? nullptr : forward(c, function, "", arguments, c.resultType());
}

/// OpenCL.std, whose names tell signed from unsigned.
Value *lowerExtended(BuiltinCall &c, StringRef name) {
  StringRef parameters = c.parameters;
  if (name.consume_front("s_"))
    parameters = asSigned;
  else if (name.consume_front("u_"))
    parameters = asUnsigned;
  name = StringSwitch<StringRef>(name)
             .Case("fclamp", "clamp")
             .Case("fmax_common", "max")
             .Case("fmin_common", "min")
             .Default(name);
  return forward(c, name, parameters, SmallVector<Value *>(c.call.args()), c.resultType());
}

bool isScope(Value *value, spv::Scope scope) {
  const auto *known = dyn_cast<ConstantInt>(value);
  return known != nullptr && known->equalsInt(scope);
}

/// The start of the names of OpenCL's functions for a group of that scope; empty if it has none.
StringRef groupOf(Value *scope) {
  if (isScope(scope, spv::ScopeWorkgroup))
    return "work_group_";
  return isScope(scope, spv::ScopeSubgroup) ? "sub_group_" : "";
}

Value *lowerBarrier(BuiltinCall &c) {
  if (!c.has("vuuu") || groupOf(c.raw(0)).empty())
    return nullptr;
  if (!isScope(c.raw(1), spv::ScopeWorkgroup) && !isScope(c.raw(1), spv::ScopeSubgroup))
    c.CreateFence(AtomicOrdering::AcquireRelease);
  return forward(c, groupOf(c.raw(0)) + "barrier", "", c.getInt32(allFences), c.getVoidTy());
}

/// The operands are a pointer, a scope, semantics, and then values.
Value *lowerAtomic(BuiltinCall &c, StringRef name) {
  if (c.call.arg_size() < 3 || !c.raw(0)->getType()->isPointerTy())
    return nullptr;
  const uint32_t orderings = spv::MemorySemanticsAcquireMask | spv::MemorySemanticsReleaseMask |
                             spv::MemorySemanticsAcquireReleaseMask |
                             spv::MemorySemanticsSequentiallyConsistentMask;
  const auto *semantics = dyn_cast<ConstantInt>(c.raw(2));
  const bool isRelaxed = semantics != nullptr && (semantics->getLimitedValue() & orderings) == 0;
  const AtomicOrdering ordering =
      isRelaxed ? AtomicOrdering::Monotonic : AtomicOrdering::SequentiallyConsistent;
  if (name.starts_with("CompareExchange") && c.has("JpuuuJJ"))
    return c.CreateExtractValue(
        c.CreateAtomicCmpXchg(c.raw(0), c.raw(5), c.raw(4), MaybeAlign(), ordering, ordering), 0);
  if (name == "FAddEXT" && c.has("FpuuF") && !c.resultType()->isVectorTy())
    return c.CreateAtomicRMW(AtomicRMWInst::FAdd, c.raw(0), c.raw(3), MaybeAlign(), ordering);

  const StringRef operation = StringSwitch<StringRef>(name)
                                  .Case("Load", "load")
                                  .Case("Store", "store")
                                  .Case("Exchange", "exchange")
                                  .Case("IIncrement", "inc")
                                  .Case("IDecrement", "dec")
                                  .Case("IAdd", "add")
                                  .Case("ISub", "sub")
                                  .Cases({"SMin", "UMin"}, "min")
                                  .Cases({"SMax", "UMax"}, "max")
                                  .Case("And", "and")
                                  .Case("Or", "or")
                                  .Case("Xor", "xor")
                                  .Default("");
  SmallVector<Value *> arguments{c.raw(0)};
  append_range(arguments, drop_begin(c.call.args(), 3));
  // The functions on an _Atomic are sequentially consistent, and the older ones relaxed.
  const std::string parameters =
      ((name.starts_with("U") ? asUnsigned : asSigned) + (isRelaxed ? "" : " _Atomic")).str();
  return forward(c, "atomic_" + operation, parameters, arguments, c.resultType());
}

/// The first operand is a scope.
Value *lowerGroup(BuiltinCall &c, StringRef name) {
  const bool isNonUniform = name.consume_front("NonUniform");
  const StringRef group = c.call.arg_empty() ? "" : groupOf(c.raw(0));
  if (group.empty() || (isNonUniform && group != "sub_group_"))
    return nullptr;
  const std::string prefix = (group + (isNonUniform ? "non_uniform_" : "")).str();
  if ((name == "All" || name == "Any") && c.has("tut")) {
    Value *vote = forward(c, prefix + name.lower(), asSigned,
                          c.CreateZExt(c.raw(1), c.getInt32Ty()), c.getInt32Ty());
    return vote != nullptr ? c.CreateIsNotNull(vote) : nullptr;
  }
  const SmallVector<Value *> operands(drop_begin(c.call.args()));
  const std::string movement = StringSwitch<std::string>(name)
                                   .Case("Broadcast", prefix + "broadcast")
                                   .Case("BroadcastFirst", "sub_group_broadcast_first")
                                   .Case("Shuffle", "sub_group_shuffle")
                                   .Case("ShuffleXor", "sub_group_shuffle_xor")
                                   .Case("ShuffleUp", "sub_group_shuffle_up")
                                   .Case("ShuffleDown", "sub_group_shuffle_down")
                                   .Default("");
  if (!movement.empty())
    return forward(c, movement, asSigned, operands, c.resultType());

  constexpr std::array scans{"reduce_", "scan_inclusive_", "scan_exclusive_"};
  const auto *scan = c.has("SuuS") ? dyn_cast<ConstantInt>(c.raw(1)) : nullptr;
  if (scan == nullptr || scan->getZExtValue() >= scans.size())
    return nullptr;
  // What is left after the I, F, S or U is OpenCL's word.
  const std::string operation =
      (name.starts_with("Bitwise") ? name.drop_front(strlen("Bitwise")) : name.substr(1)).lower();
  return forward(c, prefix + scans[scan->getZExtValue()] + operation,
                 name.starts_with("U") ? asUnsigned : asSigned, c.raw(2), c.resultType());
}

} // namespace

Value *lowerSpirvBuiltin(BuiltinCall &call) {
  StringRef name = call.name;
  if (call.target.traits().hasOpenCLBuiltins || !name.consume_front("__spirv_"))
    return nullptr;
  if (name.consume_front("ocl_"))
    return lowerExtended(call, name);
  if (name.consume_front("Atomic"))
    return lowerAtomic(call, name);
  if (name.consume_front("Group"))
    return lowerGroup(call, name);
  if (name == "ControlBarrier")
    return lowerBarrier(call);
  if (name == "MemoryBarrier" && call.has("vuu"))
    return call.CreateFence(AtomicOrdering::AcquireRelease);
  if (name == "SubgroupShuffleINTEL" || name == "SubgroupShuffleXorINTEL")
    return forward(call, name.contains("Xor") ? "sub_group_shuffle_xor" : "sub_group_shuffle",
                   asSigned, SmallVector<Value *>(call.call.args()), call.resultType());
  name.consume_front("BuiltIn");
  return lowerQuery(call, name);
}

} // namespace spvfit
