// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Encoder.h"

namespace spvfit::proofs {

/// Z3 gives its one NaN no particular bits, and a device's is quiet.
static Term bitsOfFloat(const Term &value) {
  const unsigned fractionBits = value.get_sort().fpa_sbits() - 1;
  const Term bits = value.mk_to_ieee_bv();
  const Term quietNan = z3::lshr(z3::shl(~constantLike(bits, 0), fractionBits), 1);
  return z3::ite(value.mk_is_nan(), quietNan, bits);
}

/// As a device that flushes the subnormals of f16.
static Term convertedOnDevice(const Term &bits, Scalar from, Scalar to) {
  const Term value = asFloat(bits, from);
  const Term result = z3::fpa_to_fpa(value, floatSort(bits.ctx(), to));
  const Term zero = joined({bits.ctx().bv_val(0, to.width - 1), bitsOf(bits, from.width - 1, 1)});
  return z3::ite(value.mk_is_subnormal() || result.mk_is_subnormal(), zero, bitsOfFloat(result));
}

const Term *Encoder::emit(Node node, std::span<const Term *const> operands) {
  Terms values;
  for (const Term *operand : operands)
    values.push_back(*operand);
  return &terms.emplace_back(translate(node, values));
}

Term Encoder::validAmount(const Term &amount) {
  obligations.push_back({"a shift is oversized", z3::ult(amount, widthOf(amount))});
  return amount;
}

Term Encoder::validDivisor(const Term &divisor) {
  obligations.push_back({"a divisor is zero", divisor != 0});
  return divisor;
}

Terms Encoder::unroll(const Routine &routine, Terms arguments) {
  Terms results;
  const size_t firstObligation = obligations.size();
  for (unsigned trip = 0; trip < routine.trips; ++trip) {
    std::ranges::copy(results, arguments.begin());
    Encoder body(context, obligations);
    for (size_t i = 0; i < arguments.size(); ++i)
      body.define(routine.parameters[i], arguments[i]);
    results.clear();
    for (Node result : routine.results)
      results.push_back(body.encode(result));
  }
  if (!routine.isGuarded)
    return results;
  const Term runs = arguments.back() != 0;
  for (size_t i = 0; i < results.size(); ++i)
    results[i] = z3::ite(runs, results[i], arguments[i]);
  for (Obligation &obligation : std::span(obligations).subspan(firstObligation))
    obligation.holds = z3::implies(runs, obligation.holds);
  return results;
}

Term Encoder::translate(Node node, const Terms &operands) {
  const unsigned bits = node.graph().wordBits();
  Term none = context.bool_val(false);
  const Term &a = operands.empty() ? none : operands[0];
  const Term &b = operands.size() < 2 ? none : operands[1];
  auto wide = [&](const Term &word) { return z3::zext(word, bits); };

  switch (node.opcode()) {
  case Opcode::Constant:
    return node.isFlag() ? context.bool_val(node.immediate() != 0)
                         : context.bv_val(node.immediate(), bits);
  case Opcode::Input:
    break;
  case Opcode::Add:
    return a + b;
  case Opcode::Sub:
    return a - b;
  case Opcode::Mul:
    return a * b;
  case Opcode::MulHigh:
    return bitsOf(wide(a) * wide(b), bits, bits);
  case Opcode::Carry:
    return resized(bitsOf(z3::zext(a, 1) + z3::zext(b, 1), bits, 1), bits);
  case Opcode::Borrow:
    return resized(bitsOf(z3::zext(a, 1) - z3::zext(b, 1), bits, 1), bits);
  case Opcode::UDiv:
    return z3::udiv(a, validDivisor(b));
  case Opcode::URem:
    return z3::urem(a, validDivisor(b));
  case Opcode::SDiv:
    obligations.push_back(
        {"a signed division overflows", a != context.bv_val(1U << (bits - 1), bits) || b != -1});
    return a / validDivisor(b);
  case Opcode::And:
    return node.isFlag() ? a && b : a & b;
  case Opcode::Or:
    return node.isFlag() ? a || b : a | b;
  case Opcode::Xor:
    return node.isFlag() ? !(a == b) : a ^ b;
  case Opcode::Shl:
    return z3::shl(a, validAmount(b));
  case Opcode::LShr:
    return z3::lshr(a, validAmount(b));
  case Opcode::AShr:
    return z3::ashr(a, validAmount(b));
  case Opcode::Equal:
    return a == b;
  case Opcode::ULess:
    return z3::ult(a, b);
  case Opcode::SLess:
    return a < b;
  case Opcode::Select:
    return z3::ite(a, b, operands[2]);
  case Opcode::BitCount:
    return onesIn(a);
  case Opcode::BitReverse:
    return reversed(a, 1);
  case Opcode::HighestBit:
    return highestOneIn(a);
  case Opcode::IntToFloat:
    obligations.push_back({"the device's conversion may round", a >= -(1 << 24) && a <= 1 << 24});
    return roundedFromInteger(a, Signedness::Signed, Scalar::f32(), Rounding::NearestEven)
        .mk_to_ieee_bv();
  case Opcode::FloatToInt: {
    const Term value = asFloat(a, Scalar::f32());
    const Term limit = context.fpa_val(0x1p31F);
    obligations.push_back(
        {"the device's conversion is out of range", value >= -limit && value < limit});
    return truncatedToSigned(value, bits);
  }
  // One of the ways to round. EstimateClaims.cpp covers them all.
  case Opcode::WordToFloat:
    return roundedFromInteger(a, Signedness::Unsigned, Scalar::f32(), Rounding::NearestEven)
        .mk_to_ieee_bv();
  case Opcode::FloatAdd:
    return (asFloat(a, Scalar::f32()) + asFloat(b, Scalar::f32())).mk_to_ieee_bv();
  case Opcode::FloatMul:
    return (asFloat(a, Scalar::f32()) * asFloat(b, Scalar::f32())).mk_to_ieee_bv();
  case Opcode::FloatDiv:
    return (asFloat(a, Scalar::f32()) / asFloat(validDivisor(b), Scalar::f32())).mk_to_ieee_bv();
  case Opcode::FloatSqrt:
    return bitsOfFloat(z3::sqrt(asFloat(a, Scalar::f32()), context.fpa_rounding_mode()));
  case Opcode::InverseSqrt:
    return bitsOfFloat(context.fpa_val(1.0F) /
                       z3::sqrt(asFloat(a, Scalar::f32()), context.fpa_rounding_mode()));
  case Opcode::MultiplyAdd:
    return bitsOfFloat(asFloat(a, Scalar::f32()) * asFloat(b, Scalar::f32()) +
                       asFloat(operands[2], Scalar::f32()));
  case Opcode::RoundedAdd:
    return bitsOfFloat(asFloat(a, Scalar::f32()) + asFloat(b, Scalar::f32()));
  case Opcode::RoundedMul:
    return bitsOfFloat(asFloat(a, Scalar::f32()) * asFloat(b, Scalar::f32()));
  case Opcode::RoundEven:
    return bitsOfFloat(z3::round_fpa_to_closest_integer(asFloat(a, Scalar::f32())));
  case Opcode::PackHalves:
    return joined({convertedOnDevice(a, Scalar::f32(), Scalar::f16()),
                   convertedOnDevice(b, Scalar::f32(), Scalar::f16())});
  case Opcode::UnpackHalf:
    return convertedOnDevice(bitsOf(a, 16 * node.operand(1).immediate(), 16), Scalar::f16(),
                             Scalar::f32());
  case Opcode::Call:
    callResults[node.id()] = unroll(node.routine(), operands);
    return none;
  case Opcode::Result:
    return callResults[node.operand(0).id()][node.immediate()];
  }
  obligations.push_back({"the graph reads an input that it was not given", none});
  return node.isFlag() ? none : context.bv_val(0, bits);
}

} // namespace spvfit::proofs
