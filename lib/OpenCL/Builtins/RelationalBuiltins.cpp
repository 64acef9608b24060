// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The relational functions, and the shuffles.

#include "BuiltinCall.h"
#include "LLVM/Types.h"

using namespace llvm;

namespace spvfit {
namespace {

/// True is 1 in a scalar and -1 in a vector.
Value *truth(BuiltinCall &c, Value *flag) {
  return c.CreateIntCast(flag, c.resultType(), c.resultType()->isVectorTy());
}

template <CmpInst::Predicate Predicate> Value *compare(BuiltinCall &c) {
  return truth(c, c.CreateFCmp(Predicate, c[0], c[1]));
}

template <FPClassTest Classes> Value *classify(BuiltinCall &c) {
  return truth(c, c.createIsFPClass(c[0], Classes));
}

template <bool All> Value *testSigns(BuiltinCall &c) {
  Value *isSet = c.CreateIsNeg(c.raw(0));
  if (isSet->getType()->isVectorTy())
    isSet = All ? c.CreateAndReduce(isSet) : c.CreateOrReduce(isSet);
  return truth(c, isSet);
}

Value *selectBits(BuiltinCall &c) {
  Value *a = c.bitsOf(c[0]);
  Value *differing = c.CreateXor(a, c.bitsOf(c[1]));
  return c.CreateBitCast(c.CreateXor(a, c.CreateAnd(differing, c.bitsOf(c[2]))), c.resultType());
}

Value *selectLanes(BuiltinCall &c) {
  return c.CreateSelect(
      c.resultType()->isVectorTy() ? c.CreateIsNeg(c[2]) : c.CreateIsNotNull(c[2]), c[1], c[0]);
}

Value *shuffle(BuiltinCall &c) {
  Value *source = c.raw(0);
  Value *picks = c.raw(c.call.arg_size() - 1);
  auto length = [](Value *vector) { return laneCount(vector->getType()); };
  if (c.call.arg_size() == 3)
    source = c.CreateShuffleVector(source, c.raw(1), to_vector(seq<int>(2 * length(source))));
  Value *result = PoisonValue::get(c.resultType());
  for (unsigned lane = 0; lane < length(result); ++lane) {
    Value *pick =
        c.CreateAnd(c.CreateExtractElement(picks, lane), PowerOf2Ceil(length(source)) - 1);
    result = c.CreateInsertElement(result, c.CreateExtractElement(source, pick), lane);
  }
  return result;
}

constexpr auto rows = std::to_array<BuiltinRow>({
    {"isequal", "rFF", compare<CmpInst::FCMP_OEQ>},
    {"isnotequal", "rFF", compare<CmpInst::FCMP_UNE>},
    {"isgreater", "rFF", compare<CmpInst::FCMP_OGT>},
    {"isgreaterequal", "rFF", compare<CmpInst::FCMP_OGE>},
    {"isless", "rFF", compare<CmpInst::FCMP_OLT>},
    {"islessequal", "rFF", compare<CmpInst::FCMP_OLE>},
    {"islessgreater", "rFF", compare<CmpInst::FCMP_ONE>},
    {"isordered", "rFF", compare<CmpInst::FCMP_ORD>},
    {"isunordered", "rFF", compare<CmpInst::FCMP_UNO>},
    {"isfinite", "rF", classify<fcFinite>},
    {"isinf", "rF", classify<fcInf>},
    {"isnan", "rF", classify<fcNan>},
    {"isnormal", "rF", classify<fcNormal>},
    {"signbit", "rF", [](BuiltinCall &c) { return truth(c, c.CreateIsNeg(c.bitsOf(c[0]))); }},
    {"any", "uI", testSigns<false>},
    {"all", "uI", testSigns<true>},
    {"bitselect", "TTTT", selectBits},
    {"select", "TTTb", selectLanes},
    {"shuffle", "VOb", shuffle},
    {"shuffle2", "VOOb", shuffle},
});

} // namespace

Value *lowerRelationalBuiltin(BuiltinCall &call) { return lowerByTable(call, rows, call.name); }

} // namespace spvfit
