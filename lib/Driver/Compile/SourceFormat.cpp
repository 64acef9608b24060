// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SourceFormat.h"

namespace spvfit {
namespace {

struct Format {
  std::string_view magic;
  const char *complaint;
  std::optional<Language> language = {};
};

constexpr const char *isSpirvBinary = "this is a SPIR-V binary; name it .spv, or pass -x spv";
constexpr const char *isUtf16 = "this is UTF-16 text; save it as UTF-8";
constexpr std::array formats{
    Format{"\x03\x02\x23\x07", isSpirvBinary, Language::Spirv},
    Format{"\x07\x23\x02\x03", isSpirvBinary, Language::Spirv},
    Format{"BC\xC0\xDE", "this is LLVM bitcode; name it .bc, or pass -x bc", Language::LlvmIr},
    Format{"\xDE\xC0\x43\x42", "this is LLVM bitcode whose bytes have been swapped"},
    Format{"ML\xEFR", "this is MLIR bytecode; name it .mlir, or pass -x mlir", Language::Mlir},
    Format{"\x93NUMPY", "this is a NumPy array, not a kernel"},
    Format{"\xFF\xFE", isUtf16},
    Format{"\xFE\xFF", isUtf16},
};

} // namespace

Result<Source> checkFormat(Source source) {
  constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  if (source.contents.starts_with(byteOrderMark))
    source.contents.erase(0, byteOrderMark.size());
  if (source.contents.empty())
    return Diagnostic{"the file is empty", {source.path}};
  for (const Format &format : formats)
    if (source.contents.starts_with(format.magic) && format.language != source.language)
      return Diagnostic{format.complaint, {source.path}};
  return source;
}

} // namespace spvfit
