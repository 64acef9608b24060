# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Answers the requests of dawn.mjs with wgpu-native. A module is SPIR-V or WGSL."""

import json
import logging
import sys

import wgpu

USAGE = wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.UNIFORM | wgpu.BufferUsage.COPY_SRC
SPIRV_MAGIC = bytes.fromhex("03022307")


def run(device, request):
    module = bytes.fromhex(request["module"])
    groups = [[] for _ in range(max((one["group"] + 1 for one in request["buffers"]), default=0))]
    for one in request["buffers"]:
        data = bytes.fromhex(one["bytes"])
        unit = 16 if one["type"] == "uniform" else 4
        padded = data.ljust(max(-(-len(data) // unit), 1) * unit, b"\0")
        one["buffer"] = device.create_buffer_with_data(data=padded, usage=USAGE)
        groups[one["group"]].append(one)
    layouts = [device.create_bind_group_layout(entries=[
        {"binding": one["binding"], "visibility": wgpu.ShaderStage.COMPUTE,
         "buffer": {"type": one["type"]}} for one in members]) for members in groups]
    code = module if module.startswith(SPIRV_MAGIC) else module.decode()
    pipeline = device.create_compute_pipeline(
        layout=device.create_pipeline_layout(bind_group_layouts=layouts),
        compute={"module": device.create_shader_module(code=code),
                 "entry_point": request["entryPoint"], "constants": request["constants"]})
    encoder = device.create_command_encoder()
    compute = encoder.begin_compute_pass()
    compute.set_pipeline(pipeline)
    for group, members in enumerate(groups):
        compute.set_bind_group(group, device.create_bind_group(layout=layouts[group], entries=[
            {"binding": one["binding"], "resource": {"buffer": one["buffer"]}} for one in members]))
    compute.dispatch_workgroups(*request["workgroups"])
    compute.end()
    device.queue.submit([encoder.finish()])
    return {"buffers": [device.queue.read_buffer(one["buffer"]).hex()[:len(one["bytes"])]
                        for one in request["buffers"]]}


def main():
    logging.getLogger("wgpu").setLevel(logging.ERROR)
    adapter = wgpu.gpu.request_adapter_sync()
    device = adapter.request_device_sync(required_features={"shader-f16"} & adapter.features)
    for line in sys.stdin:
        try:
            answer = run(device, json.loads(line))
        except wgpu.GPUError as error:
            answer = {"error": str(error)}
        print(json.dumps(answer), flush=True)


main()
