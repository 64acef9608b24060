// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the steps of conformToWebGpu share.

#ifndef SPVFIT_LIB_REWRITE_WEBGPU_EDITOR_H
#define SPVFIT_LIB_REWRITE_WEBGPU_EDITOR_H

#include "Layout.h"
#include "spvfit/Rewrite/Rewrite.h"
#include "spvfit/SPIRV/Builder.h"

namespace spvfit::rewriter::webgpu {

/// Ids keep their meaning, so `input` describes the module as it changes.
class Editor {
public:
  Editor(spirv::Module source, const RewriteOptions &options);

  /// Appends to the current block.
  Id emit(spv::Op opcode, Id type, Operands operands);
  /// The same, with the type and the result of an instruction that goes.
  void replace(const Instruction &old, spv::Op opcode, Operands operands) const;
  /// With the lanes of `like`.
  Id typeLike(const Type &like, Id element) {
    return builder.vectorType(element, std::max(like.lanes, 1U));
  }
  Id splat(const Type &like, uint32_t word);
  /// Has --check say that the input does not fit. Each phrase counts once.
  void noteMisfit(const std::string &phrase);
  Diagnostic refuse(const Instruction &instruction, const std::string &reason) const;

  Input input;
  const Origins origins;
  const Target &target;
  /// The result stays SPIR-V, and must get past the faults of wgpu's reader.
  const bool isForWgpu;
  spirv::Module module;
  spirv::Builder builder;
  Instructions *block = nullptr;
  Location location;
  /// These join the module last.
  std::vector<spirv::Function> helpers;

private:
  Report *report;
  std::set<std::string> noted;
};

/// Refuses what WebGPU has no way to do.
Status checkFeatures(Editor &editor);
/// A warning for each thing in a finished module that is valid, and that wgpu cannot load.
std::vector<const char *> whatWgpuRejects(spirv::Module &module);

/// Makes push constants a buffer, leaves one variable on each binding, and checks the limits.
/// The variable itself, unless it was merged into another.
inline Id survivorOf(const std::map<Id, Id> &merged, Id variable) {
  const auto found = merged.find(variable);
  return found != merged.end() ? found->second : variable;
}

/// Adds to `merged` the variables that go, each with the one that stays.
Result<WebGpuInterface> fitInterface(Editor &editor, std::map<Id, Id> &merged);

/// Each `visit` writes the equivalent of an instruction, or returns false if it can stay.
class Arithmetic {
public:
  explicit Arithmetic(Editor &editor) : editor(editor), input(editor.input) {}
  /// Call it at a function's start, after its variables.
  void startFunction(const spirv::Function &function);
  bool visit(const Instruction &instruction);

private:
  bool mustRound(const Instruction &instruction) const;
  Id keepRounded(Id value, const Type &type);
  Id loadBuiltin(spv::BuiltIn builtin);
  Id castTo(bool isSigned, Id value);
  Id combine(spv::Op opcode, const Type &like, Id a, Id b);
  bool fitSigns(const Instruction &instruction);
  bool expandComparison(const Instruction &instruction);
  void expandModulus(const Instruction &instruction);

  Editor &editor;
  const Input &input;
  /// A zero that no compiler can know to be one.
  Id hiddenZero;
  std::map<uint32_t, Id> builtins;
};

/// WebGPU has no literal for an infinity or a NaN, and its overrides are scalars. Each function
/// computes the other constants for itself.
class Constants {
public:
  Constants(Editor &editor, Arithmetic &arithmetic);
  /// Call it at a function's start, after its variables. Adds the new ids to `copies`.
  void startFunction(const spirv::Function &function, std::map<Id, Id> &copies);
  /// The instruction, with the operands that it must have now.
  Instruction adapt(Instruction instruction, const std::map<Id, Id> &copies);

private:
  bool isComputed(const Instruction &constant) const;
  bool startsLate(const Instruction &variable) const;
  Id compute(const Instruction &constant, const std::map<Id, Id> &copies);
  void hideOperands(Instruction &instruction);

  Editor &editor;
  const Input &input;
  Arithmetic &arithmetic;
  std::set<Id> computed;
  /// The values that follow from constants alone.
  std::set<Id> known;
  Instructions *entryBlock = nullptr;
};

class Synchronization {
public:
  Synchronization(Editor &editor, const std::map<Id, Id> &merged);
  /// The instruction is at `position` in `block`, but for its operands.
  Result<bool> visit(const Instruction &instruction, const spirv::Block &block, size_t position);

private:
  bool isAtomicMemory(Id pointer) const;
  uint32_t semanticsAt(const Instruction &instruction, size_t position) const;
  Status checkFence(const spirv::Block &block, size_t position) const;
  Result<bool> visitAtomic(Instruction atomic);
  Status retryExtremum(const Instruction &atomic);

  Editor &editor;
  const Input &input;
  const std::map<Id, Id> &merged;
  std::set<Id> atomicVariables;
  /// The kinds of memory that some fence names, and those in which an atomic's result is used.
  uint32_t fenced = 0;
  uint32_t observed = 0;
};

} // namespace spvfit::rewriter::webgpu

#endif // SPVFIT_LIB_REWRITE_WEBGPU_EDITOR_H
