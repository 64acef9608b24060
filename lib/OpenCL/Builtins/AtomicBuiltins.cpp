// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The atomics of OpenCL C 1.x, which are relaxed, and those taken from C11.

#include "BuiltinCall.h"

#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace spvfit {
namespace {

AtomicRMWInst::BinOp operationNamed(StringRef name, bool isSigned) {
  return StringSwitch<AtomicRMWInst::BinOp>(name)
      .Cases({"add", "inc"}, AtomicRMWInst::Add)
      .Cases({"sub", "dec"}, AtomicRMWInst::Sub)
      .Cases({"xchg", "exchange"}, AtomicRMWInst::Xchg)
      .Case("and", AtomicRMWInst::And)
      .Case("or", AtomicRMWInst::Or)
      .Case("xor", AtomicRMWInst::Xor)
      .Case("min", isSigned ? AtomicRMWInst::Min : AtomicRMWInst::UMin)
      .Case("max", isSigned ? AtomicRMWInst::Max : AtomicRMWInst::UMax)
      .Default(AtomicRMWInst::BAD_BINOP);
}

class AtomicCall {
public:
  AtomicCall(BuiltinCall &c, StringRef name) : c(c), name(name) {
    isExplicit = this->name.consume_back("_explicit");
    isC11 = c.parameters.contains("_Atomic");
    this->name.consume_front("fetch_");
  }

  Value *lower() {
    if (name == "load" && c.has("Sp*"))
      return load();
    if (name == "flag_clear" && c.has("vp*"))
      return store(c.getInt32(0), 1);
    if (name == "flag_test_and_set" && c.has("tp*"))
      return c.CreateIsNotNull(update(AtomicRMWInst::Xchg, c.getInt32(1), 1));
    if (name == "init" && c.has("vpS"))
      return c.CreateStore(c.raw(1), c.raw(0));
    if (name == "store" && c.has("vpS*"))
      return store(c.raw(1), 2);
    if (name == "cmpxchg" && c.has("JpJJ"))
      return c.CreateExtractValue(exchange(c.raw(1)), 0);
    if ((name == "compare_exchange_strong" || name == "compare_exchange_weak") && c.has("tppS*"))
      return exchangeThroughPointer();

    const AtomicRMWInst::BinOp operation = operationNamed(name, c.isSigned());
    if (name == "inc" || name == "dec")
      return c.has("Jp") ? update(operation, ConstantInt::get(c.resultType(), 1), 2) : nullptr;
    if (operation == AtomicRMWInst::BAD_BINOP ||
        !c.has(operation == AtomicRMWInst::Xchg ? "SpS*" : "JpJ*"))
      return nullptr;
    return update(operation, c.raw(1), 2);
  }

private:
  /// From the memory_order at `position`, if the call has one.
  AtomicOrdering ordering(unsigned position) const {
    if (!isC11)
      return AtomicOrdering::Monotonic;
    const auto *order = isExplicit && position < c.call.arg_size()
                            ? dyn_cast<ConstantInt>(c.raw(position))
                            : nullptr;
    // Only relaxed is told apart: a stronger order than asked for is always right.
    return order != nullptr && order->isZero() ? AtomicOrdering::Monotonic
                                               : AtomicOrdering::SequentiallyConsistent;
  }

  static Align alignmentOf(const Type *type) {
    return Align(PowerOf2Ceil(type->getScalarSizeInBits() / 8));
  }

  Value *load() {
    LoadInst *value = c.CreateAlignedLoad(c.resultType(), c.raw(0), alignmentOf(c.resultType()));
    value->setAtomic(ordering(1));
    return value;
  }

  Value *store(Value *value, unsigned orderPosition) {
    StoreInst *written = c.CreateAlignedStore(value, c.raw(0), alignmentOf(value->getType()));
    written->setAtomic(ordering(orderPosition));
    return written;
  }

  Value *update(AtomicRMWInst::BinOp operation, Value *value, unsigned orderPosition) {
    return c.CreateAtomicRMW(operation, c.raw(0), value, MaybeAlign(), ordering(orderPosition));
  }

  Value *exchange(Value *expected) {
    return c.CreateAtomicCmpXchg(c.raw(0), expected, c.bitsOf(c.raw(2)), MaybeAlign(), ordering(3),
                                 ordering(4));
  }

  Value *exchangeThroughPointer() {
    Value *outcome = exchange(c.CreateLoad(c.bitsOf(c.raw(2))->getType(), c.raw(1)));
    c.storeResult(c.CreateExtractValue(outcome, 0), 1);
    return c.CreateExtractValue(outcome, 1);
  }

  BuiltinCall &c;
  StringRef name;
  bool isExplicit;
  bool isC11;
};

} // namespace

Value *lowerAtomicBuiltin(BuiltinCall &call) {
  StringRef name = call.name;
  if (!name.consume_front("atomic_") && !name.consume_front("atom_"))
    return nullptr;
  return AtomicCall(call, name).lower();
}

} // namespace spvfit
