// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A profile lists blocks of capabilities, all of which hold; groups of blocks, of
// which one holds; and other profiles, which hold too. Its optional blocks promise nothing.

#include "Core/Target/Capabilities.h"
#include "spvfit/Core/Spelling.h"
#include "spvfit/Runtime/Profiles.h"
#include "spvfit/Runtime/VulkanFeatures.h"

#include <nlohmann/json.hpp>

#include <charconv>
#include <set>

namespace spvfit {
namespace {

using Json = nlohmann::json;

constexpr size_t longestInheritance = 64;

/// What is sure to hold. Zero is a limit that is not stated.
struct Guarantee {
  std::set<Capability> capabilities;

  uint32_t pushConstantBytes = 0;
  DeviceLimits limits;

  /// `pick` is the greater of two values where both hold, and the lesser where either does.
  template <typename Pick> void combine(const Guarantee &other, Pick pick) {
    for (Capability capability : allCapabilities()) {
      if (pick(capabilities.count(capability), other.capabilities.count(capability)) != 0)
        capabilities.insert(capability);
      else
        capabilities.erase(capability);
    }

    pushConstantBytes = pick(pushConstantBytes, other.pushConstantBytes);
    for (auto limit : {&DeviceLimits::workgroupBytes, &DeviceLimits::workgroupInvocations,
                       &DeviceLimits::storageBuffers})
      limits.*limit = pick(limits.*limit, other.limits.*limit);
    for (size_t axis = 0; axis < limits.workgroupSize.size(); ++axis)
      limits.workgroupSize[axis] =
          pick(limits.workgroupSize[axis], other.limits.workgroupSize[axis]);
  }

  void addCapabilitiesOf(const Target &target) {
    for (Capability capability : allCapabilities())
      if (target.has(capability))
        capabilities.insert(capability);
  }
};

/// A value, and the way to it from the root, for diagnostics.
struct Node {
  const Json *value;
  std::string path;

  explicit operator bool() const { return value != nullptr; }
  bool is(Json::value_t type) const { return value != nullptr && value->type() == type; }
  /// Absent if this is, or has no such member.
  Node operator[](std::string_view key) const {
    const bool has = is(Json::value_t::object) && value->contains(key);
    return {has ? &value->at(key) : nullptr, path + "/" + std::string(key)};
  }
  Diagnostic mustBe(const char *what) const { return {path + " must be " + what}; }

  /// The members of an object or the elements of an array; none if this is absent.
  Result<std::vector<Node>> children(Json::value_t type) const {
    std::vector<Node> nodes;
    if (value == nullptr)
      return nodes;
    if (!is(type))
      return mustBe(type == Json::value_t::array ? "an array" : "an object");
    for (const auto &item : value->items())
      nodes.push_back({&item.value(), path + "/" + item.key()});
    return nodes;
  }
};

Result<bool> readFlag(const Node &node) {
  if (!node)
    return false;
  if (!node.value->is_boolean() && *node.value != 0 && *node.value != 1)
    return node.mustBe("true or false");
  return *node.value == true || *node.value == 1;
}

/// Promoted structures repeat their fields' names, so the structure's own does not matter.
Status readFeatures(const Node &structure, Guarantee &guarantee) {
  if (!structure.is(Json::value_t::object))
    return structure.mustBe("an object");
  const Node fields = structure["features"] ? structure["features"] : structure;
  for (Capability capability : allCapabilities()) {
    const std::string_view name = factsOf(capability).vulkanFeature;
    const Result<bool> isOn = name.empty() ? false : readFlag(fields[name]);
    if (!isOn)
      return isOn.error();
    if (*isOn)
      guarantee.addCapabilitiesOf(Target().enable(capability));
  }
  return Success{};
}

Status readLimits(const Node &node, Guarantee &guarantee) {
  if (node && !node.is(Json::value_t::object))
    return node.mustBe("an object");
  DeviceLimits &limits = guarantee.limits;
  std::vector<std::pair<Node, uint32_t *>> fields{
      {node["maxPushConstantsSize"], &guarantee.pushConstantBytes},
      {node["maxComputeSharedMemorySize"], &limits.workgroupBytes},
      {node["maxComputeWorkGroupInvocations"], &limits.workgroupInvocations},
      {node["maxPerStageDescriptorStorageBuffers"], &limits.storageBuffers}};
  if (const Node size = node["maxComputeWorkGroupSize"]) {
    const Result<std::vector<Node>> axes = size.children(Json::value_t::array);
    if (!axes || axes->size() != limits.workgroupSize.size())
      return size.mustBe("an array of three numbers");
    for (size_t axis = 0; axis < axes->size(); ++axis)
      fields.emplace_back((*axes)[axis], &limits.workgroupSize[axis]);
  }
  for (const auto &[field, limit] : fields) {
    if (!field)
      continue;
    if (!field.value->is_number_unsigned() || field.value->get<uint64_t>() > UINT32_MAX)
      return field.mustBe("a whole number below 2^32");
    *limit = field.value->get<uint32_t>();
  }
  return Success{};
}

Result<Target> targetForApiVersion(const Node &version) {
  const std::string text =
      version.is(Json::value_t::string) ? version.value->get<std::string>() : "";
  uint32_t minor = 0;
  if (!text.starts_with("1.") ||
      std::from_chars(text.data() + 2, text.data() + text.size(), minor).ec != std::errc())
    return version.mustBe("a Vulkan version, such as \"1.3.204\"");
  // The version's field for it has ten bits.
  return targetForVersion(VK_MAKE_API_VERSION(0, 1, std::min(minor, 1023U), 0));
}

class Reader {
public:
  explicit Reader(const Json &document) : root{&document, ""} {}

  Result<Target> read(std::string_view wanted) {
    const Result<std::string> name = chooseProfile(wanted);
    if (!name)
      return name.error();
    const Result<Guarantee> guarantee = readProfile(*name);
    if (!guarantee)
      return guarantee.error();
    Result<Target> target = targetForApiVersion(root["profiles"][*name]["api-version"]);
    if (!target)
      return target;
    for (Capability capability : guarantee->capabilities)
      target->enable(capability);
    target->isDevice = true;
    if (guarantee->pushConstantBytes != 0)
      target->maxPushConstantBytes = guarantee->pushConstantBytes;
    target->limits = guarantee->limits;
    addCoreRequirements(*target);
    return target;
  }

private:
  Result<std::string> chooseProfile(std::string_view wanted) const {
    const Node profiles = root["profiles"];
    if (!profiles.is(Json::value_t::object) || profiles.value->empty())
      return Diagnostic{"it has no \"profiles\", so it is not Vulkan Profiles JSON, which "
                        "'vulkaninfo --json' writes"};
    std::vector<std::string_view> names;
    std::string list;
    for (const auto &[name, profile] : profiles.value->get_ref<const Json::object_t &>()) {
      if (name == wanted || (wanted.empty() && profiles.value->size() == 1))
        return name;
      names.emplace_back(name);
      list += " " + name;
    }
    if (wanted.empty())
      return Diagnostic{"it has several profiles; choose one with --profile:" + list};
    return unknownName("profile", wanted, names);
  }

  Result<Guarantee> readBlock(const Node &reference) const {
    if (!reference.is(Json::value_t::string))
      return reference.mustBe("the name of a block of capabilities");
    const Node block = root["capabilities"][reference.value->get<std::string>()];
    if (!block.is(Json::value_t::object))
      return Diagnostic{reference.path + " names " + block.path + ", which must be an object"};
    const Result<std::vector<Node>> structures = block["features"].children(Json::value_t::object);
    if (!structures)
      return structures.error();
    Guarantee guarantee;
    for (const Node &structure : *structures)
      if (Status status = readFeatures(structure, guarantee); !status)
        return status.error();
    const Node properties = block["properties"];
    for (const char *name :
         {"VkPhysicalDeviceVulkan12Properties", "VkPhysicalDeviceFloatControlsProperties",
          "VkPhysicalDeviceFloatControlsPropertiesKHR"})
      if (const Node structure = properties[name])
        if (Status status = readFeatures(structure, guarantee); !status)
          return status.error();
    for (const Node &limits : {properties["VkPhysicalDeviceProperties"]["limits"],
                               properties["VkPhysicalDeviceProperties2"]["properties"]["limits"]})
      if (Status status = readLimits(limits, guarantee); !status)
        return status.error();
    return guarantee;
  }

  /// A block, or what all of a group of alternatives have in common.
  Result<Guarantee> readRequirement(const Node &requirement) const {
    const Result<std::vector<Node>> alternatives = requirement.children(Json::value_t::array);
    if (!alternatives)
      return readBlock(requirement);
    std::optional<Guarantee> common;
    for (const Node &alternative : *alternatives) {
      Result<Guarantee> block = readBlock(alternative);
      if (!block)
        return block;
      if (common)
        block->combine(*common, std::ranges::min);
      common = *block;
    }
    return common.value_or(Guarantee());
  }

  /// Published files inherit from profiles that are published in other files.
  Result<Guarantee> readParent(const Node &reference) {
    if (!reference.is(Json::value_t::string))
      return reference.mustBe("the name of a profile");
    const auto &name = reference.value->get_ref<const std::string &>();
    if (root["profiles"][name])
      return readProfile(name);
    const std::optional<Target> builtIn = findBuiltInProfile(name);
    if (!builtIn)
      return Diagnostic{reference.path + " names the profile '" + name +
                        "', which is neither in this file nor built in"};
    Guarantee guarantee{{}, builtIn->maxPushConstantBytes, builtIn->limits};
    guarantee.addCapabilitiesOf(*builtIn);
    return guarantee;
  }

  Result<Guarantee> readProfile(const std::string &name) {
    if (const auto known = finished.find(name); known != finished.end())
      return known->second;
    const Node profile = root["profiles"][name];
    if (!profile.is(Json::value_t::object))
      return profile.mustBe("an object");
    if (!unfinished.insert(name).second)
      return Diagnostic{profile.path + " inherits from itself"};
    if (unfinished.size() > longestInheritance)
      return Diagnostic{profile.path + " is inherited through more than " +
                        std::to_string(longestInheritance) + " profiles"};

    Guarantee sum;
    for (const bool isParent : {false, true}) {
      const Result<std::vector<Node>> list =
          profile[isParent ? "profiles" : "capabilities"].children(Json::value_t::array);
      if (!list)
        return list.error();
      for (const Node &item : *list) {
        Result<Guarantee> part = isParent ? readParent(item) : readRequirement(item);
        if (!part)
          return part;
        sum.combine(*part, std::ranges::max);
      }
    }
    unfinished.erase(name);
    return finished[name] = sum;
  }

  Node root;
  std::set<std::string> unfinished;
  std::map<std::string, Guarantee> finished;
};

/// Of the byte with this number, from 1.
Location locationIn(std::string_view text, size_t byte) {
  const std::string_view before = text.substr(0, std::max<size_t>(byte, 1) - 1);
  return {"", static_cast<unsigned>(std::ranges::count(before, '\n') + 1),
          static_cast<unsigned>(before.size() - (before.rfind('\n') + 1) + 1)};
}

} // namespace

Result<Target> parseVulkanProfile(std::string_view json, std::string_view profile) {
  try {
    const Json document = Json::parse(json, nullptr, /*allow_exceptions=*/true,
                                      /*ignore_comments=*/true);
    return Reader(document).read(profile);
  } catch (const Json::parse_error &error) {
    const std::string_view message = error.what();
    return Diagnostic{"this is not JSON" + std::string(message.substr(message.find(": "))),
                      locationIn(json, error.byte)};
  } catch (const Json::out_of_range &) {
    return Diagnostic{"it holds a number that is too large for JSON"};
  }
}

} // namespace spvfit
