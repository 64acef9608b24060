// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Regions.h"

using namespace llvm;

namespace spvfit::fuzz {
namespace {

using enum Region::Space;

constexpr unsigned maxPushConstantBits = 128 * 8;

class RegionMaker {
public:
  RegionMaker(Program &program, ExpressionMaker &maker, Dice &dice)
      : program(program), form(program.form), maker(maker), dice(dice) {}

  /// A memref has one element type, so MLIR needs a buffer for each.
  Home addHome(Type variable) {
    const Type type = storable(variable);
    auto &regions = program.regions;
    auto region = find_if(regions, [&](const Region &candidate) {
      return form == Form::Mlir ? candidate.fields[0].type.scalar == type.scalar : dice.percent(85);
    });
    if (region == regions.end())
      region = regions.insert(region, create(Buffer));
    append(*region, type);
    return {static_cast<unsigned>(region - regions.begin()),
            static_cast<unsigned>(region->fields.size() - 1)};
  }

  void addCounters() {
    const unsigned width = form == Form::Spirv ? dice.pick({32, 64}) : dice.pick({8, 16, 32, 64});
    Region region = create(Counters);
    region.grain = width / 8;
    region.update = &operationNamed(width == 64 || dice.percent(50)
                                        ? dice.pick({"add", "add", "xor", "or", "and"})
                                        : dice.pick({"umin", "umax", "smin", "smax"}));
    append(region, Type::integer(width));
    program.regions.push_back(region);
  }

  void addOther(Region::Space space) {
    Region region = create(space);
    append(region, storable(maker.anyType()));
    if (form != Form::Mlir && dice.percent(50))
      append(region, storable(maker.anyType()));
    if (form == Form::Spirv && space == Workgroup && dice.percent(60))
      region.ballast = dice.between(4100, 6000);
    // In SPIR-V these are push constants, which take only uniform indices.
    if (form == Form::Spirv && space == Constant) {
      region.count = 1;
      if (extentOf(region) > maxPushConstantBits / 2)
        return;
    }
    program.regions.push_back(region);
  }

  void finish(Region &region) {
    if (form != Form::Spirv && region.space != Counters)
      for (unsigned more = dice.below(3); more > 0; --more)
        overlay(region);
    const unsigned extent = extentOf(region);
    unsigned unit = 0;
    for (const Field &field : region.fields)
      unit = std::max(unit, unitOf(region, field.type));
    if (form == Form::Mlir)
      region.strideBits = unit;
    else if (form == Form::Llvm && dice.percent(35))
      region.strideBits = unit * dice.between(1, 3);
    else
      region.strideBits = alignTo(extent, unit) + unit * dice.below(2);
    region.slice = region.count - 1 + divideCeil(extent, region.strideBits);
    const unsigned bits =
        alignTo(region.slice * region.strideBits * (region.isSliced() ? invocations : 1), 32);
    region.initial = dice.noise(bits);
    if (region.fields[0].type.width() == 1 && form == Form::Mlir)
      region.initial &= APInt::getSplat(bits, APInt(8, 1));
    // Split atomics need to know their buffer.
    region.isInTable = form == Form::Llvm && region.space != Counters && dice.percent(tablePercent);
  }

  /// A second binding of a buffer, which sees other types in it if the form allows that.
  void addAlias(unsigned number) {
    Region alias = program.regions[number];
    alias.sharesWith = number;
    for (Field &field : alias.fields) {
      const Type type = storable(maker.anyType());
      const unsigned unit = unitOf(alias, type);
      if (form != Form::Mlir && bitsOf(type) <= bitsOf(field.type) &&
          field.offsetBits % unit == 0 && alias.strideBits % unit == 0)
        field.type = type;
    }
    program.regions.insert(find_if_not(program.regions, std::mem_fn(&Region::isArgument)), alias);
  }

private:
  Region create(Region::Space space) {
    return {.space = space,
            .count = dice.between(1, maxRecords),
            .grain = dice.pick({1U, 1U, 2U, 4U, 4U, 16U})};
  }

  /// LLVM leaves the padding of other types undefined, and a SPIR-V boolean has no size.
  Type storable(Type type) const {
    const bool isPadded = form == Form::Llvm && type.width() * type.lanes % 8 != 0;
    return isPadded || (form == Form::Spirv && type.width() == 1)
               ? type.withWidth(alignTo(type.width(), 8))
               : type;
  }

  /// The bits to which an offset is aligned. In SPIR-V a grain of 1 means scalar layout.
  unsigned unitOf(const Region &region, Type type) const {
    if (form == Form::Llvm)
      return 8 * region.grain;
    const bool alignsVectors = form == Form::Spirv && region.grain != 1;
    return slotBits(form, type.width()) * (alignsVectors ? std::bit_ceil(type.lanes) : 1);
  }

  unsigned bitsOf(Type type) const { return type.lanes * slotBits(form, type.width()); }

  unsigned extentOf(const Region &region) const {
    unsigned extent = 0;
    for (const Field &field : region.fields)
      extent = std::max(extent, field.offsetBits + bitsOf(field.type));
    return extent;
  }

  void append(Region &region, Type type) {
    const unsigned unit = unitOf(region, type);
    const unsigned offset = alignTo(extentOf(region), unit) + (dice.percent(25) ? unit : 0);
    region.fields.push_back({type, offset});
  }

  /// Another view of the same bits.
  void overlay(Region &region) {
    Type type = storable(maker.anyType());
    if (form == Form::Mlir)
      type.scalar = region.fields[0].type.scalar;
    const unsigned unit = unitOf(region, type);
    if (type.width() * type.lanes <= 512)
      region.fields.push_back({type, dice.below(divideCeil(extentOf(region), unit)) * unit});
  }

  Program &program;
  Form form;
  ExpressionMaker &maker;
  Dice &dice;
  unsigned tablePercent = dice.pick({0, 0, 50, 100});
};

} // namespace

std::vector<Home> addRegions(Program &program, ArrayRef<Type> variables, ExpressionMaker &maker,
                             Dice &dice) {
  RegionMaker regions(program, maker, dice);
  std::vector<Home> homes;
  for (Type type : variables)
    homes.push_back(regions.addHome(type));
  if (dice.percent(25))
    regions.addCounters();
  for (Region::Space space : {Workgroup, Private, Constant})
    if (dice.percent(22))
      regions.addOther(space);
  for (Region &region : program.regions)
    regions.finish(region);
  // WebGPU binds a buffer twice only to be read.
  if (dice.percent(35) && program.target.api() != Api::WebGPU)
    regions.addAlias(dice.pick(homes).region);
  program.tableSpace = dice.pick({Private, Private, Workgroup});
  program.hasIntegerTable = dice.percent(25);

  return homes;
}

unsigned alignmentOf(const Region &region, const Field &field) {
  return MinAlign(16 * 8, MinAlign(region.strideBits, field.offsetBits)) / 8;
}

} // namespace spvfit::fuzz
