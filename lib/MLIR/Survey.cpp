// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The MLIR host's part in a report. Each operation's location comes to name its entry, as
// in spvfit/LLVM/Survey.h, and all that the operation turns into inherits it.

#include "Stages.h"
#include "spvfit/Core/Report.h"

namespace spvfit::mlirhost {
namespace {

void noteType(ReportEntry &entry, Type type, const Options &options) {
  type = withoutIndex(plainTypeOf(type), options);
  const std::optional<Scalar> scalar = tryScalarOf(type);
  if (!scalar)
    return;
  entry.usesValue(options.target, *scalar, isa<VectorType>(type) ? laneCount(type) : 0);
  entry.hasForeignType |= shapeOf(type).size() > 1;
}

void noteAccess(ReportEntry &entry, Operation *op, MemRefType memref, const Options &options) {
  const Type scalar = getElementTypeOrSelf(plainTypeOf(memref.getElementType()));
  if (!tryScalarOf(withoutIndex(scalar, options)))
    return;
  noteType(entry, memref.getElementType(), options);
  const unsigned bits = storageBits(scalar, options);
  if (isa<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(op))
    entry.usesAtomic(options.target, bits);
  else
    entry.usesMemory(options.target, storageClassOf(memref), bits);
}

ReportEntry describe(Operation *op, const std::string &path, const Options &options) {
  ReportEntry entry{{path}, "", op->getName().getStringRef().str()};
  if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>())
    entry.location = {place.getFilename().str(), place.getLine(), place.getColumn()};
  if (auto function = dyn_cast<FunctionOpInterface>(op)) {
    entry.function = function.getName();
    for (Type type : function.getArgumentTypes())
      noteType(entry, type, options);
  } else if (auto parent = op->getParentOfType<FunctionOpInterface>()) {
    entry.function = parent.getName();
  }

  for (Type type : op->getResultTypes())
    noteType(entry, type, options);
  for (Type type : op->getOperandTypes()) {
    noteType(entry, type, options);
    if (auto memref = dyn_cast<MemRefType>(type);
        memref && (hasEffect<MemoryEffects::Read>(op) || hasEffect<MemoryEffects::Write>(op)))
      noteAccess(entry, op, memref, options);
  }
  if (isSubgroupOperation(op))
    entry.usesSubgroup(options.target, scalarOf(op->getResult(0).getType()));
  // The core is asked about an operation on index only once that has a width.
  auto isIndex = [](Type type) { return getElementTypeOrSelf(type).isIndex(); };
  if (any_of(op->getOperandTypes(), isIndex) || any_of(op->getResultTypes(), isIndex))
    entry.isDivision = op->getName().stripDialect().contains("div") ||
                       op->getName().stripDialect().starts_with("rem");
  else if (const std::optional<spvfit::Operation> operation = decode(op))
    entry.usesOperation(options.target, *operation);
  return entry;
}

} // namespace

void survey(Operation *scope, const std::string &path, const Options &options, Report &report) {
  scope->walk<WalkOrder::PreOrder>([&](Operation *op) {
    report.entries.push_back(describe(op, path, options));
    op->setLoc(FileLineColLoc::get(op->getContext(), path, report.entries.size(), 0));
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          argument.setLoc(op->getLoc());
  });
}

} // namespace spvfit::mlirhost
