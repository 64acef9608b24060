// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Settings.h"

#include "Chain.h"
#include "Core/Target/Capabilities.h"
#include "NewerVulkan.h"
#include "Platform.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <sstream>

namespace spvfit::layer {
namespace {

std::string upperCase(std::string text) {
  std::ranges::transform(text, text.begin(),
                         [](unsigned char letter) { return std::toupper(letter); });
  return text;
}

std::string variableFor(const std::string &setting) { return "SPVFIT_LAYER_" + upperCase(setting); }

/// The user's word goes before the program's. A setting that nobody gives is empty.
Result<std::string> valueOf(const std::string &setting, const void *chain) {
  const std::string variable = variableFor(setting);
  if (const char *value = std::getenv(variable.c_str()); value != nullptr && *value != '\0')
    return std::string(value);
  if (std::optional<std::string> value = systemProperty("debug.vulkan.spvfit_types." + setting))
    return *value;

  std::string joined;
  while (const auto *info = findInChain<LayerSettingsCreateInfo>(chain, layerSettingsType)) {
    for (const LayerSetting &given : std::span(info->settings, info->count)) {
      if (given.layer != layerName || (given.name != setting && given.name != variable))
        continue;
      if (given.type != LayerSetting::strings)
        return Diagnostic{"VK_EXT_layer_settings must give it as strings"};
      for (const char *value :
           std::span(static_cast<const char *const *>(given.values), given.count))
        joined.append(joined.empty() ? "" : ",").append(value);
    }
    chain = info->base.pNext;
  }
  return joined;
}

/// Separated by commas or white space.
std::vector<std::string> itemsOf(std::string list) {
  std::ranges::replace(list, ',', ' ');
  std::istringstream stream(list);
  std::vector<std::string> items;
  for (std::string item; stream >> item;)
    items.push_back(item);
  return items;
}

/// What the layer adds unless it is told otherwise: all that is emulated exactly and cheaply.
Capabilities defaults() {
  Capabilities found;
  for (Capability capability : allCapabilities())
    if (const Subject::Kind kind = factsOf(capability).subject.kind;
        kind == Subject::Kind::Storage ||
        (kind == Subject::Kind::Arithmetic && capability != Capability::Float64))
      found.insert(capability);
  return found;
}

Result<Capabilities> capabilitiesNamed(std::string_view name) {
  if (name == "all")
    return defaults();
  const Result<Capability> capability = parseCapability(name);
  if (!capability)
    return capability.error();
  if (factsOf(*capability).subject.kind == Subject::Kind::FloatMode)
    return Diagnostic{std::string(name) + " is a property of the driver, which cannot be changed"};
  if (*capability == Capability::Int64Atomics)
    return Capabilities{Capability::BufferInt64Atomics, Capability::WorkgroupInt64Atomics};
  return Capabilities{*capability};
}

Status setFeatures(const std::string &value, Settings &settings) {
  for (const std::string &item : itemsOf(value)) {
    const bool adds = item.front() == '+';
    if (!adds && item.front() != '-')
      return Diagnostic{"'" + item + "' needs a sign: + to offer it, or - to hide it"};
    const Result<Capabilities> named = capabilitiesNamed(item.substr(1));
    if (!named)
      return named.error();
    for (Capability capability : *named) {
      (adds ? settings.added : settings.hidden).insert(capability);
      (adds ? settings.hidden : settings.added).erase(capability);
    }
  }
  return Success{};
}

Status setEmulate(const std::string &value, Settings &settings) {
  for (const std::string &item : itemsOf(value)) {
    const Result<Capabilities> named = capabilitiesNamed(item);
    if (!named)
      return named.error();
    settings.forced.insert(named->begin(), named->end());
  }
  return Success{};
}

Status setFloats(const std::string &value, Settings &settings) {
  const std::vector<std::string> items = itemsOf(value);
  const Result<Floats> floats =
      items.empty() ? Floats::Exact : parseFloats(items.size() == 1 ? items.front() : value);
  if (!floats)
    return floats.error();
  settings.floats = *floats;
  return Success{};
}

Status setCache(const std::string &value, Settings &settings) {
  settings.cacheDirectory = value;
  return Success{};
}

} // namespace

Result<Settings> readSettings(const void *chain) {
  Settings settings;
  settings.added = defaults();
  for (const auto &[name, set] :
       {std::pair("features", &setFeatures), std::pair("emulate", &setEmulate),
        std::pair("floats", &setFloats), std::pair("cache", &setCache)}) {
    const Result<std::string> value = valueOf(name, chain);
    if (const Status status = value ? set(*value, settings) : value.error(); !status)
      return Diagnostic{variableFor(name) + ": " + status.error().message};
  }
  return settings;
}

} // namespace spvfit::layer
