// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Interpreter.h"

#include "Core/Float/FloatConversion.h"

#include <bit>
#include <cmath>
#include <cstdlib>

namespace spvfit {
namespace {

int64_t asSigned(uint32_t value, unsigned bits) {
  return static_cast<int32_t>(value << (32 - bits)) >> (32 - bits);
}

float asFloat(uint64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }
/// CPUs differ in the NaNs that they make, and the output must not.
uint32_t bitsOf(float value) {
  return std::isnan(value) ? 0x7FC00000 : std::bit_cast<uint32_t>(value);
}

uint32_t converted(uint64_t bits, Scalar from, Scalar to) {
  Graph graph;
  return convertBits(Integer::constant(graph, from.width, bits), from, to).lowWord().immediate();
}

uint32_t reversed(uint64_t value, unsigned bits) {
  uint32_t result = 0;
  for (unsigned bit = 0; bit < bits; ++bit)
    result = result << 1 | (value >> bit & 1);
  return result;
}

bool isDefined(Opcode opcode, unsigned bits, uint32_t a, uint32_t b) {
  switch (opcode) {
  case Opcode::UDiv:
  case Opcode::URem:
  case Opcode::FloatDiv:
    return b != 0;
  case Opcode::SDiv:
    return b != 0 && (a != 1U << (bits - 1) || b != lowMask(bits));
  case Opcode::Shl:
  case Opcode::LShr:
  case Opcode::AShr:
    return b < bits;
  case Opcode::IntToFloat:
    return std::abs(asSigned(a, bits)) <= 1 << 24;
  case Opcode::FloatToInt:
    return asFloat(a) >= -0x1p31F && asFloat(a) < 0x1p31F;
  case Opcode::Constant:
  case Opcode::Input:
  case Opcode::Add:
  case Opcode::Sub:
  case Opcode::Mul:
  case Opcode::MulHigh:
  case Opcode::Carry:
  case Opcode::Borrow:
  case Opcode::And:
  case Opcode::Or:
  case Opcode::Xor:
  case Opcode::Equal:
  case Opcode::ULess:
  case Opcode::SLess:
  case Opcode::Select:
  case Opcode::BitCount:
  case Opcode::BitReverse:
  case Opcode::HighestBit:
  case Opcode::WordToFloat:
  case Opcode::FloatAdd:
  case Opcode::FloatMul:
  case Opcode::Call:
  case Opcode::Result:
  case Opcode::FloatSqrt:
  case Opcode::RoundedAdd:
  case Opcode::RoundedMul:
  case Opcode::RoundEven:
  case Opcode::PackHalves:
  case Opcode::UnpackHalf:
  case Opcode::MultiplyAdd:
  case Opcode::InverseSqrt:
    break;
  }
  return true;
}

uint64_t apply(Opcode opcode, unsigned bits, uint64_t a, uint64_t b, uint64_t c) {
  switch (opcode) {
  case Opcode::Add:
    return a + b;
  case Opcode::Sub:
    return a - b;
  case Opcode::Mul:
    return a * b;
  case Opcode::MulHigh:
    return a * b >> bits;
  case Opcode::Carry:
    return (a + b) >> bits;
  case Opcode::Borrow:
  case Opcode::ULess:
    return a < b;
  case Opcode::UDiv:
    return a / b;
  case Opcode::URem:
    return a % b;
  case Opcode::SDiv:
    return asSigned(a, bits) / asSigned(b, bits);
  case Opcode::And:
    return a & b;
  case Opcode::Or:
    return a | b;
  case Opcode::Xor:
    return a ^ b;
  case Opcode::Shl:
    return a << b;
  case Opcode::LShr:
    return a >> b;
  case Opcode::AShr:
    return asSigned(a, bits) >> b;
  case Opcode::Equal:
    return a == b;
  case Opcode::SLess:
    return asSigned(a, bits) < asSigned(b, bits);
  case Opcode::Select:
    return a != 0 ? b : c;
  case Opcode::BitCount:
    return std::popcount(a);
  case Opcode::BitReverse:
    return reversed(a, bits);
  case Opcode::HighestBit:
    return static_cast<uint64_t>(std::bit_width(a)) - 1;
  case Opcode::IntToFloat:
    return bitsOf(static_cast<float>(asSigned(a, bits)));
  case Opcode::FloatToInt:
    return static_cast<int32_t>(asFloat(a));
  case Opcode::WordToFloat:
    return bitsOf(static_cast<float>(a));
  case Opcode::FloatAdd:
  case Opcode::RoundedAdd:
    return bitsOf(asFloat(a) + asFloat(b));
  case Opcode::FloatMul:
  case Opcode::RoundedMul:
    return bitsOf(asFloat(a) * asFloat(b));
  case Opcode::FloatDiv:
    return bitsOf(asFloat(a) / asFloat(b));
  case Opcode::FloatSqrt:
    return bitsOf(std::sqrt(asFloat(a)));
  case Opcode::InverseSqrt:
    return bitsOf(static_cast<float>(1 / std::sqrt(double{asFloat(a)})));
  case Opcode::MultiplyAdd:
    return bitsOf(std::fma(asFloat(a), asFloat(b), asFloat(c)));
  case Opcode::RoundEven:
    return bitsOf(std::nearbyint(asFloat(a)));
  case Opcode::PackHalves:
    return converted(a, Scalar::f32(), Scalar::f16()) | converted(b, Scalar::f32(), Scalar::f16())
                                                            << 16;
  case Opcode::UnpackHalf:
    return converted(b != 0 ? a >> 16 : a, Scalar::f16(), Scalar::f32());
  case Opcode::Constant:
  case Opcode::Input:
  case Opcode::Call:
  case Opcode::Result:
    break; // Not functions of their operands' words.
  }
  return 0;
}

} // namespace

MaybeWord evaluate(Opcode opcode, unsigned wordBits, std::array<uint32_t, 3> operands) {
  const auto [a, b, c] = operands;
  if (!isDefined(opcode, wordBits, a, b))
    return std::nullopt;
  return static_cast<uint32_t>(apply(opcode, wordBits, a, b, c)) & lowMask(wordBits);
}

std::vector<MaybeWord> evaluate(const Routine &routine, std::vector<uint32_t> arguments,
                                const Evaluator &device) {
  std::vector<MaybeWord> results(routine.results.size());
  if (routine.isGuarded && arguments.back() == 0)
    return {arguments.begin(), arguments.begin() + std::ssize(results)};
  for (unsigned trip = 0; trip < routine.trips; ++trip) {
    Interpreter interpreter(device);
    for (size_t i = 0; i < arguments.size(); ++i)
      interpreter.assign(routine.parameters[i], arguments[i]);
    for (size_t i = 0; i < results.size(); ++i) {
      const MaybeWord value = interpreter.valueOf(routine.results[i]);
      if (!value)
        return std::vector<MaybeWord>(results.size());
      results[i] = value;
      if (routine.trips > 1)
        arguments[i] = *value;
    }
  }
  return results;
}

void Interpreter::assign(Node input, uint32_t value) { inputs[input.id()] = value; }

MaybeWord Interpreter::valueOf(Node node) {
  while (values.size() <= node.id())
    values.push_back(compute({node.graph(), static_cast<uint32_t>(values.size())}));
  return values[node.id()];
}

MaybeWord Interpreter::compute(Node node) {
  if (node.isConstant())
    return node.immediate();
  if (node.is(Opcode::Input)) {
    auto found = inputs.find(node.id());
    return found == inputs.end() ? MaybeWord() : found->second;
  }

  std::array<uint32_t, 3> operands{};
  std::vector<uint32_t> arguments;
  for (unsigned i = 0; i < node.numOperands(); ++i) {
    const MaybeWord value = values[node.operand(i).id()];
    if (!value)
      return std::nullopt;
    if (node.is(Opcode::Call))
      arguments.push_back(*value);
    else
      operands[i] = *value;
  }
  if (node.is(Opcode::Call)) {
    callResults[node.id()] = evaluate(node.routine(), std::move(arguments), device);
    return 0;
  }
  if (node.is(Opcode::Result))
    return callResults[node.operand(0).id()][node.immediate()];
  return device ? device(node.opcode(), operands)
                : evaluate(node.opcode(), node.graph().wordBits(), operands);
}

} // namespace spvfit
