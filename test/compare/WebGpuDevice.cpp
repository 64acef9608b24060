// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WebGpuDevice.h"

#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

#include <csignal>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace spvfit {

using nlohmann::json;

WebGpuDevice::WebGpuDevice(std::string given) : name(std::move(given)) {
  std::array<int, 2> ends{};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int standard : {STDIN_FILENO, STDOUT_FILENO})
    posix_spawn_file_actions_adddup2(&actions, ends[1], standard);
  std::array<std::string, 3> command{SPVFIT_SERVE, name, SPVFIT_EXTERNAL};
  std::array<char *, 4> arguments{command[0].data(), command[1].data(), command[2].data(), nullptr};
  posix_spawn(&server, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  connection = fdopen(ends[0], "r");
}

WebGpuDevice::~WebGpuDevice() {
  std::fclose(connection);
  if (server != 0 && kill(server, SIGKILL) == 0)
    waitpid(server, nullptr, 0);
}

Result<Compiled> WebGpuDevice::compile(const Source &source, CompileOptions options,
                                       uint32_t workgroupSize) const {
  if (name == "wgpu") {
    CompileOptions fixed = options;
    if (!isSpirv(source.language))
      fixed.frozenConstants = {"0=" + std::to_string(workgroupSize)};
    Result<Compiled> compiled = spvfit::compile(source, fixed);
    if (std::ranges::none_of(
            compiled ? compiled->warnings : std::vector{compiled.error()},
            [](const Diagnostic &one) { return one.message.ends_with("use --emit wgsl"); }))
      return compiled;
  }
  options.outputKind = OutputKind::Wgsl;
  return spvfit::compile(source, options);
}

bool WebGpuDevice::isFallback(const Compiled &compiled) const {
  return name == "wgpu" && compiled.output.find("@compute") != std::string::npos;
}

Result<std::vector<Bytes>> WebGpuDevice::run(const Compiled &compiled,
                                             const Dispatch &dispatch) const {
  const WebGpuInterface interface = compiled.reflection.webGpu.value_or(WebGpuInterface());
  const auto entry =
      std::ranges::find(interface.entryPoints, dispatch.entryPoint, &WebGpuEntryPoint::name);
  json request{{"module", llvm::toHex(compiled.output)},
               {"entryPoint", entry->wgslName.empty() ? entry->name : entry->wgslName},
               {"constants", json::object()},
               {"workgroups", dispatch.workgroups},
               {"buffers", json::array()}};
  for (const auto &[id, value] : dispatch.specialization)
    if (compiled.output.find("@id(" + std::to_string(id) + ")") != std::string::npos)
      request["constants"][std::to_string(id)] = value;
  std::vector<Bytes> buffers = dispatch.buffers;
  std::vector<size_t> positions;
  for (const BufferBinding &buffer : entry->buffers) {
    constexpr std::array types{"uniform", "storage", "read-only-storage"};
    size_t position = 0;
    while (position < buffers.size() && (dispatch.descriptorAt(position).set != buffer.group ||
                                         dispatch.descriptorAt(position).binding != buffer.binding))
      ++position;
    positions.push_back(position);
    request["buffers"].push_back(
        {{"group", buffer.group},
         {"binding", buffer.binding},
         {"type", types[static_cast<size_t>(buffer.type)]},
         {"bytes",
          llvm::toHex(position < buffers.size() ? buffers[position] : dispatch.pushConstants)}});
  }

  const std::string line = request.dump() + "\n";
  send(fileno(connection), line.data(), line.size(), MSG_NOSIGNAL);
  std::string reply;
  for (int c = 0; (c = std::fgetc(connection)) != EOF && c != '\n';)
    reply += static_cast<char>(c);
  const json answer = json::parse(reply, nullptr, /*allow_exceptions=*/false);
  if (!answer.contains("buffers"))
    return Diagnostic{answer.contains("error") ? answer["error"].get<std::string>()
                                               : name + " ended"};
  for (auto [position, bytes] : llvm::zip(positions, answer["buffers"]))
    if (const std::string raw = llvm::fromHex(bytes.get<std::string>()); position < buffers.size())
      buffers[position].assign(raw.begin(), raw.end());
  return buffers;
}

} // namespace spvfit
