// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes legal IR an instruction at a time. This class has what is the same on every API.

#ifndef SPVFIT_LIB_LLVM_WRITE_FUNCTIONWRITER_H
#define SPVFIT_LIB_LLVM_WRITE_FUNCTIONWRITER_H

#include "Declarations.h"

#include <llvm/IR/Instructions.h>

namespace spvfit {

class FunctionWriter {
public:
  FunctionWriter(llvm::Function &function, Declarations &declarations)
      : function(function), declarations(declarations), builder(declarations.builder) {}
  virtual ~FunctionWriter() = default;

  Id idOf(llvm::Value *value);
  spirv::Operands idsOf(llvm::iterator_range<llvm::Use *> uses);
  Id emit(spv::Op opcode, Id type, spirv::Operands operands);
  void emitVoid(spv::Op opcode, spirv::Operands operands);
  /// Emits the instruction that gives `instruction` its value.
  void define(llvm::Instruction &instruction, spv::Op opcode, spirv::Operands operands);
  /// A vector with the scalar in each lane.
  Id splat(llvm::Value *scalar, unsigned lanes);

protected:
  /// Arithmetic, comparisons and casts of numbers; selects, phis, and parts of composites.
  void writeValue(llvm::Instruction &instruction);
  void writeComparison(llvm::Instruction &result, llvm::CmpInst &compare,
                       llvm::CmpInst::Predicate predicate);

  void writeTerminator(llvm::Instruction &terminator);

  /// The operand for an ordering, of an atomic that reads, writes or does both.
  virtual uint32_t semanticsOf(llvm::AtomicOrdering ordering, bool reads, bool writes) const = 0;
  /// The part of that which names no memory.
  static uint32_t acquireAndRelease(llvm::AtomicOrdering ordering, bool reads, bool writes);
  /// `pointer` points to the type that is accessed.
  void writeAtomic(llvm::Instruction &access, Id pointer, spv::Scope reach);

  llvm::Function &function;
  Declarations &declarations;
  spirv::Builder &builder;
  spirv::Function output;
  llvm::DenseMap<llvm::Value *, Id> ids;

private:
  void writeCast(llvm::CastInst &cast);
  void writeSelect(llvm::SelectInst &select);
  void writeComposite(llvm::Instruction &instruction);
};

/// Removes what the writer's patterns have left unused.
void removeLeftovers(spirv::Module &module);

template <typename Value> using Row = std::pair<unsigned, Value>;

template <typename Value, size_t Size>
std::optional<Value> lookUp(const std::array<Row<Value>, Size> &rows, unsigned key) {
  const auto row = std::ranges::find(rows, key, &Row<Value>::first);
  return row != rows.end() ? std::optional(row->second) : std::nullopt;
}

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_WRITE_FUNCTIONWRITER_H
