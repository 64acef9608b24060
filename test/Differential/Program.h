// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A random program, in no IR: variables, expression trees and statements. It is
// a plain value, so that the reducer can copy it and take pieces out.

#ifndef SPVFIT_TEST_DIFFERENTIAL_PROGRAM_H
#define SPVFIT_TEST_DIFFERENTIAL_PROGRAM_H

#include "spvfit/Core/Target.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APInt.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SmallVector.h>

#include <optional>
#include <vector>

namespace spvfit::fuzz {

using llvm::APInt;

/// This many run each program.
inline constexpr unsigned invocations = 16;

enum class Form : uint8_t { Llvm, Mlir, Spirv };

struct Type {
  Scalar scalar;
  /// 1 for a scalar.
  unsigned lanes = 1;

  static Type integer(unsigned width, unsigned lanes = 1) {
    return {Scalar::integer(width), lanes};
  }
  unsigned width() const { return scalar.width; }
  bool isFloat() const { return scalar.isFloat(); }
  Type element() const { return {scalar}; }
  Type withWidth(unsigned width) const { return integer(width, lanes); }
  bool operator==(const Type &) const = default;
};

/// The bits of each lane.
using Value = llvm::SmallVector<APInt, 4>;

struct Operation;

struct Expression {
  enum class Kind : uint8_t {
    Constant,
    Variable,
    Invocation,
    Load,     ///< From a field of a region; the operand is the record's index.
    Lanewise, ///< `operation` on each lane.
    Select,
    Convert, ///< Between any two element types, by value.
    Bitcast,
    Extract, ///< A vector, then a lane's index.
    Insert,  ///< A vector, a lane's index, then a scalar.
    Shuffle,
    Splat,
    Reduce,
  };

  Kind kind;
  Type type;
  std::vector<Expression> operands = {};
  const Operation *operation = nullptr;
  /// A variable's, or a region's.
  unsigned number = 0;
  unsigned field = 0;
  bool isSigned = false;
  Value constant = {};
  std::vector<unsigned> picks = {};
};

struct Statement;
using Statements = std::vector<Statement>;

struct Statement {
  enum class Kind : uint8_t {
    Assign,
    Store,  ///< The operands are a record's index and a value.
    Atomic, ///< The same. The old value goes to a variable, if there is one.
    Call,   ///< Of function `number`.
    If,     ///< With two bodies.
    Loop,   ///< Sets its second variable to the operand, and counts the first up to it from 0.
    Switch, ///< A body for each key, then the default's.
    Break,  ///< This and the next three act if their operand is true.
    Continue,
    Return,
    Goto,
    Label,
  };

  Kind kind;
  std::vector<Expression> operands = {};
  /// Those that it assigns.
  std::vector<unsigned> variables = {};
  std::vector<Statements> bodies = {};
  const Operation *operation = nullptr;
  /// A region's, a function's or a label's.
  unsigned number = 0;
  unsigned field = 0;
  Value keys = {};
  /// A loop tests after its body; a switch's bodies fall through.
  bool isVariant = false;
};

struct Function {
  /// Parameters come first. The others start as zero.
  std::vector<Type> variables;
  unsigned numParameters = 0;
  /// The variables whose values it returns.
  std::vector<unsigned> results;
  Statements body;
  bool usesMemory = false;
  bool mayInline = true;
};

struct Field {
  Type type;
  unsigned offsetBits;
};

inline constexpr unsigned maxRecords = 3;

/// An array of records. Fields, and records too, may overlap.
struct Region {
  enum class Space : uint8_t { Buffer, Counters, Workgroup, Private, Constant };

  Space space;
  std::vector<Field> fields = {};
  unsigned strideBits = 0;
  /// How many records may be accessed, and how many strides they take up.
  unsigned count = 1;
  unsigned slice = 1;
  /// All offsets are multiples of this many bytes.
  unsigned grain = 1;
  /// Invocations share counters, and update them with only this operation.
  const Operation *update = nullptr;
  /// Its size, and its contents unless it is workgroup or private memory.
  APInt initial = APInt();

  /// An earlier buffer with the same strides, which the host binds here too.
  std::optional<unsigned> sharesWith = std::nullopt;
  /// LLVM IR loads the address of each record from memory.
  bool isInTable = false;
  /// Bytes that nothing uses, at the end of a workgroup struct in SPIR-V. With a word for each, it
  /// would not fit.
  unsigned ballast = 0;

  bool isSliced() const { return space == Space::Buffer || space == Space::Workgroup; }
  bool isArgument() const { return space == Space::Buffer || space == Space::Counters; }
};

struct Program {
  Form form;
  Target target;
  /// Part of the name of the device that it runs on.
  std::string device;
  unsigned indexWidth = 32;
  unsigned workgroupSize = invocations;
  bool optimize = false;
  /// MLIR without scf; SPIR-V with variables in memory, not phis.
  bool isVariant = false;
  /// SPIR-V with widths or lengths that no driver takes.
  bool hasExtendedTypes = false;
  /// Where LLVM IR keeps addresses: private or workgroup memory.
  Region::Space tableSpace = Region::Space::Private;
  /// It keeps them there as integers.
  bool hasIntegerTable = false;
  /// Arguments come first.
  std::vector<Region> regions = {};
  /// Callees come before their callers, and the kernel last.
  std::vector<Function> functions = {};
};

/// The bits from one lane to the next in memory.
unsigned slotBits(Form form, unsigned width);

/// Visits each statement, before those inside it.
template <typename List, typename Visit> void walk(List &statements, const Visit &visit) {
  for (auto &statement : statements) {
    visit(statement);
    for (auto &body : statement.bodies)
      walk(body, visit);
  }
}

/// Given the name of a WebGPU device, the program is for that. Otherwise the seed chooses.
Program generate(Form form, uint64_t seed, const std::string &webGpuDevice = {});

/// The contents of a region, and which of its bits have a value.
struct Contents {
  APInt bits;
  APInt isDefined;
};

/// Runs the program on the CPU. Gives nothing if its behaviour is undefined.
std::optional<std::vector<Contents>> evaluate(const Program &program);

/// The program as text in its form.
std::string write(const Program &program);

} // namespace spvfit::fuzz

#endif // SPVFIT_TEST_DIFFERENTIAL_PROGRAM_H
