// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Cache.h"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

namespace spvfit::layer {
namespace {

/// The first line of a file. Change the number along with the format.
constexpr std::string_view signature = "spvfit layer cache 1\n";
constexpr size_t mostBytesInMemory = size_t{64} << 20;

/// After the signature: the checksum of the rest on a line, the key, the
/// warnings and a zero byte, and the words.
std::string encode(const std::string &key, const CachedShader &shader) {
  std::string body = key + shader.warnings + '\0';
  body.append(reinterpret_cast<const char *>(shader.words.data()), shader.words.size() * 4);
  return std::string(signature) + std::to_string(stableHash(body)) + '\n' + body;
}

std::optional<CachedShader> decode(const std::string &key, const std::string &file) {
  const size_t checksumEnd = file.find('\n', signature.size());
  if (checksumEnd == std::string::npos)
    return std::nullopt;
  const size_t start = checksumEnd + 1 + key.size();
  const size_t end = file.find('\0', start);
  if (end == std::string::npos || file.size() - end <= 4)
    return std::nullopt;
  CachedShader shader{std::vector<uint32_t>((file.size() - end - 1) / 4),
                      file.substr(start, end - start)};
  std::memcpy(shader.words.data(), file.data() + end + 1, shader.words.size() * 4);
  return encode(key, shader) == file ? std::optional(shader) : std::nullopt;
}

} // namespace

uint64_t stableHash(std::string_view bytes) {
  uint64_t hash = 0xCBF29CE484222325; // FNV-1a
  for (char byte : bytes)
    hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001B3;
  return hash;
}

std::string Cache::pathFor(const std::string &key) const {
  return directory + '/' + std::to_string(stableHash(key)) + ".spvfit";
}

void Cache::remember(const std::string &key, const CachedShader &shader) {
  const std::scoped_lock lock(mutex);
  if (bytes > mostBytesInMemory) {
    entries.clear();
    bytes = 0;
  }
  if (entries.emplace(key, shader).second)
    bytes += key.size() + shader.words.size() * 4;
}

std::optional<CachedShader> Cache::find(const std::string &key) {
  {
    const std::scoped_lock lock(mutex);
    if (const auto found = entries.find(key); found != entries.end())
      return found->second;
  }
  if (directory.empty())
    return std::nullopt;
  std::ostringstream file;
  file << std::ifstream(pathFor(key), std::ios::binary).rdbuf();
  std::optional<CachedShader> shader = decode(key, file.str());
  if (shader)
    remember(key, *shader);
  return shader;
}

void Cache::add(const std::string &key, const CachedShader &shader) {
  remember(key, shader);
  if (directory.empty())
    return;
  // Another process must never see half a file. Failing only costs a later miss.
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  const std::string draft = pathFor(key) + '.' + std::to_string(std::random_device()());
  std::ofstream(draft, std::ios::binary) << encode(key, shader);
  std::filesystem::rename(draft, pathFor(key), error);
  if (error)
    std::filesystem::remove(draft, error);
}

} // namespace spvfit::layer
