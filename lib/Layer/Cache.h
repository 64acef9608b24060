// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Rewritten shaders, in memory and optionally in a directory.

#ifndef SPVFIT_LIB_LAYER_CACHE_H
#define SPVFIT_LIB_LAYER_CACHE_H

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spvfit::layer {

/// The same on every run, unlike std::hash.
uint64_t stableHash(std::string_view bytes);

struct CachedShader {
  std::vector<uint32_t> words;
  /// The warnings to log, one to a line.
  std::string warnings;
};

/// A key is all that the result depends on. Files hold the whole key and a
/// checksum, so a stale, damaged or colliding one is only a miss.
class Cache {
public:
  /// An empty directory keeps nothing between runs.
  explicit Cache(std::string directory) : directory(std::move(directory)) {}

  std::optional<CachedShader> find(const std::string &key);
  void add(const std::string &key, const CachedShader &shader);

private:
  void remember(const std::string &key, const CachedShader &shader);
  std::string pathFor(const std::string &key) const;

  std::string directory;
  std::mutex mutex;
  std::map<std::string, CachedShader> entries;
  size_t bytes = 0;
};

} // namespace spvfit::layer

#endif // SPVFIT_LIB_LAYER_CACHE_H
