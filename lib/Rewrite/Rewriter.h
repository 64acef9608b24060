// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One walk over the module, in its own order. An instruction that involves no
// illegal type is copied; one that only passes values on changes its type; the
// rest go to the core. Every value keeps one id, so forward references just work.

#ifndef SPVFIT_LIB_REWRITE_REWRITER_H
#define SPVFIT_LIB_REWRITE_REWRITER_H

#include "Place.h"
#include "Survey.h"
#include "spvfit/Core/Limits.h"
#include "spvfit/Core/Operation.h"
#include "spvfit/Core/StoreRuns.h"
#include "spvfit/Core/TypePlan.h"
#include "spvfit/Rewrite/Rewrite.h"

namespace spvfit::rewriter {

struct Run;

class Rewriter {
public:
  Rewriter(Input &input, const Target &target);

  /// Whether the target can run the input as it is.
  bool fits() const;
  Result<Rewritten> run();
  /// Lists the input's instructions in the report, and makes run() count what they become.
  void reportTo(Report &report) { survey.emplace(input, roots, report); }

private:
  // Rewriter.cpp
  Status visitFunction(const spirv::Function &function);
  Status visitSignature(const Instructions &header);
  Status visit(const Instruction &instruction);
  /// Bills the survey for what has been written since the last time.
  void chargeTo(const Instruction &source);
  Status dispatch(const Instruction &instruction);
  bool isAffected(const Instruction &instruction);
  Id typeOfValue(Id value, Id oldType);
  void dropStaleDecorations(Id value, const Type &type);
  Status retype(Instruction instruction);
  Status visitSwitch(const Instruction &instruction);
  /// A value of one of the input's types, for an instruction that is made up.
  Id temporary(Id type);
  Diagnostic refuse(const Instruction &instruction, const std::string &reason);

  // Limits.cpp
  Status checkGrowth();
  uint64_t estimateSize(OutputEstimate &estimate, const Instruction &instruction);

  // FloatModes.cpp
  /// Removes the modes of the types that the target lacks.
  Status fitFloatModes();
  /// Refuses an instruction whose recipe would not follow the modes of its result's type.
  Status checkFloatModes(const Instruction &emulated);

  // Globals.cpp
  Status visitGlobal(const Instruction &instruction);
  Status visitType(Instruction declaration);
  Status visitVariable(const Instruction &variable);
  void splitSpecConstant(const Instruction &constant);
  Status visitSpecConstantOp(Instruction constant);

  // Computations.cpp
  Status visitComputation(const Instruction &instruction);
  Status visitExtendedInstruction(const Instruction &instruction);
  Status visitLaneOperation(const Instruction &instruction);
  Status visitCompositeAccess(const Instruction &instruction);
  Status visitSelect(const Instruction &instruction);
  Status visitDotProduct(const Instruction &instruction);
  Status emulate(const Instruction &instruction, const Recipe &recipe);
  std::vector<Id> valueOperands(const Instruction &instruction) const;
  /// The result type, or the members of a struct of results.
  std::vector<const Type *> resultTypes(const Instruction &instruction) const;
  /// Those of the results and the operands.
  std::vector<Shape> shapesOf(const Instruction &instruction) const;

  // Clones.cpp
  Status checkClone(const Instruction &instruction);
  Status cloneByPieces(const Instruction &instruction);
  std::vector<Lanes> clonePiece(const Instruction &instruction, std::optional<Piece> piece);
  Status visitLongReduction(const Instruction &instruction);
  /// Packs lanes for an instruction of the device, widening f16 if it lacks that.
  Id toDevice(const Shape &shape, Lanes lanes);
  Lanes fromDevice(const Shape &shape, Id id);

  // Subgroups.cpp
  Status visitSubgroup(const Instruction &instruction);
  Node emitOnWord(Instruction instruction, size_t position, Node word);

  // Pointers.cpp
  /// Whether the pointer is reached through a Place.
  bool isFlat(Id pointer);
  Place placeOf(Id pointer);
  void definePlace(Id pointer, const Place &place);
  Status visitAccessChain(const Instruction &chain);
  Status visitFlatChain(const Instruction &chain);
  Integer indexInDetail(Id index, unsigned depth);
  void visitArrayLength(const Instruction &instruction);

  // Accesses.cpp
  Status visitAccess(const Instruction &access);
  Lanes loadRuns(const Place &place, std::span<const Run> pieces, const AccessOperands &operands);
  void storeRuns(const Place &place, std::span<const Run> pieces, const AccessOperands &operands,
                 const Lanes &lanes);
  Status visitCopyMemory(const Instruction &instruction);
  Status visitAtomic(const Instruction &atomic);
  Status splitAtomic(const Instruction &atomic);

  // WaitingStores.cpp
  bool maySeeStores(const Instruction &instruction);
  void storeSoon(const Place &place, unsigned alignment, const Integer &value);
  void finishStores();

  // StageInterface.cpp
  Status checkInterface(const Instruction &variable);
  bool isRetypedInterface(Id pointer) const;
  Id childOfInterface(Id pointer, spv::StorageClass storage, const Type &child, uint32_t index);
  Lanes fromInterface(const Type &number, Id loaded);
  Id toInterface(const Type &number, std::span<const Integer> lanes);
  Lanes loadInterface(Id pointer, spv::StorageClass storage, const Type &type);
  void storeInterface(Id pointer, const Type &type, std::span<const Integer> &lanes);
  Status visitInterfaceAccess(const Instruction &access);
  Status visitInterpolation(Instruction instruction);

  /// A lane of a 64-bit vector in a stage interface, which has no pointer of its own.
  struct LanePointer {
    Id vector;
    const Type *type;
    Id index;
  };
  struct WaitingStore {
    const Instruction *source;
    Place place;
    unsigned alignment;
    Integer value;
  };
  struct DefinedPlace {
    Place place;
    std::vector<std::pair<Node, Id>> nodes;
  };

  Input &input;
  const Target &target;
  Graph graph;
  Output output{input};
  spirv::Builder &builder = output.builder;
  Helpers helpers;
  WordEmitter words{graph, output, helpers};
  TypeMap types{input, target, output};
  ValueMap values{input, types, words, output};
  Roots roots{input, target, types, output};
  CellMemory::Context cells{roots, words, output};

  IdMap<DefinedPlace> places;
  IdMap<LanePointer> lanePointers;
  StoreRuns runs;
  std::vector<WaitingStore> waiting;
  /// The instruction of the input that is being visited, and how much of its block the survey has
  /// seen.
  const Instruction *current = nullptr;
  size_t numCharged = 0;
  Location location;
  uint32_t highestSpecId = 0;
  Rewritten result;
  std::optional<Survey> survey;
};

/// Comes before anything that walks a type, the validator included.
Status checkTypeExtents(const spirv::Module &module);

bool isSubgroupOperation(spv::Op opcode);

/// What the target lacks of the module's capabilities and extensions that are about types.
std::set<Capability> declaredAndLacking(const spirv::Module &module, const Target &target);
/// Removes those that it lacks, and declares those that the rewritten module needs.
void fitCapabilities(spirv::Builder &builder, const Target &target);

Status freezeConstants(spirv::Module &module, const RewriteOptions &options);
/// Makes the instruction a plain constant. The value's words must be constants.
void makeConstant(Instruction &instruction, const Type &type, const Integer &value);
/// Computes the integers and booleans that depend on plain constants alone, so that arrays get
/// their lengths. `input` only gives the types.
void foldConstants(Instructions &globals, const Input &input);

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_REWRITER_H
