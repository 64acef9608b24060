// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Names.h"

#include <algorithm>

namespace spvfit::wgsl {
namespace {

// Each word has a space on both sides.
constexpr std::string_view keywordsAndReserved =
    " "
    "alias break case const const_assert continue continuing default diagnostic discard else "
    "enable false fn for if let loop override requires return struct switch true var while NULL "
    "Self abstract active alignas alignof as asm asm_fragment async attribute auto await become "
    "binding_array cast catch class co_await co_return co_yield coherent column_major common "
    "compile compile_fragment concept const_cast consteval constexpr constinit crate debugger "
    "decltype delete demote demote_to_helper do dynamic_cast enum explicit export extends "
    "extern external fallthrough filter final finally friend from fxgroup get goto groupshared "
    "highp impl implements import inline instanceof interface layout lowp macro macro_rules "
    "match mediump meta mod module move mut mutable namespace new nil noexcept noinline "
    "nointerpolation non_coherent noncoherent noperspective null nullptr of operator package "
    "packoffset partition pass patch pixelfragment precise precision premerge priv protected "
    "pub public readonly ref regardless register reinterpret_cast require resource restrict "
    "self set shared sizeof smooth snorm static static_assert static_cast std subroutine super "
    "target template this thread_local throw trait try type typedef typeid typename typeof "
    "union unless unorm unsafe unsized use using varying virtual volatile wgsl where with "
    "writeonly yield ";

/// The types, enumerants and functions that the writer uses.
constexpr std::string_view builtins =
    " "
    "array atomic bool f16 f32 i32 u32 ptr vec2 vec3 vec4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 "
    "mat3x4 mat4x2 mat4x3 mat4x4 function private workgroup uniform storage read read_write abs "
    "acos acosh all any arrayLength asin asinh atan atan2 atanh atomicAdd atomicAnd "
    "atomicCompareExchangeWeak atomicExchange atomicLoad atomicMax atomicMin atomicOr "
    "atomicStore atomicSub atomicXor bitcast ceil cos cosh countOneBits cross degrees "
    "determinant distance dot exp exp2 extractBits faceForward firstLeadingBit firstTrailingBit "
    "floor fma fract frexp insertBits inverseSqrt ldexp length log log2 max min mix modf "
    "normalize pack2x16float pack2x16snorm pack2x16unorm pack4x8snorm pack4x8unorm pow "
    "quantizeToF16 radians reflect refract reverseBits round select sign sin sinh smoothstep "
    "sqrt step storageBarrier tan tanh transpose trunc unpack2x16float unpack2x16snorm "
    "unpack2x16unorm unpack4x8snorm unpack4x8unorm workgroupBarrier workgroupUniformLoad ";

bool isAmong(std::string_view words, const std::string &name) {
  return words.find(" " + name + " ") != std::string_view::npos;
}

bool isDigit(char c) { return c >= '0' && c <= '9'; }

bool isWordCharacter(char c) {
  return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

} // namespace

bool isIdentifier(const std::string &name) {
  return !name.empty() && std::ranges::all_of(name, isWordCharacter) && !isDigit(name[0]) &&
         name != "_" && !name.starts_with("__") && !isAmong(keywordsAndReserved, name);
}

bool refersTo(const std::string &text, const std::string &name) {
  for (size_t at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
    const char before = at == 0 ? ' ' : text[at - 1];
    if (!isWordCharacter(before) && before != '.' && before != '@' &&
        !isWordCharacter(text[at + name.size()]))
      return isAmong(builtins, name);
  }
  return false;
}

bool Names::isFree(const std::string &name) const {
  return !taken.contains(name) && (outer == nullptr || !outer->taken.contains(name));
}

std::string Names::take(std::string wish, const char *ifEmpty) {
  // glslang appends the parameters' types to a function's name.
  wish = wish.substr(0, wish.find('('));
  std::ranges::replace_if(wish, [](char c) { return !isWordCharacter(c); }, '_');
  wish.erase(0, wish.find_first_not_of('_'));
  const bool isNameless = wish.empty();
  if (isNameless || isDigit(wish[0]))
    wish.insert(0, ifEmpty);
  else if (!isIdentifier(wish) || isAmong(builtins, wish))
    wish += '_';
  std::string name = wish;
  for (bool isNumbered = isNameless; isNumbered || !isFree(name); isNumbered = false)
    name = wish + (isNameless || wish.ends_with('_') ? "" : "_") + std::to_string(++counts[wish]);
  taken.insert(name);
  return name;
}

} // namespace spvfit::wgsl
