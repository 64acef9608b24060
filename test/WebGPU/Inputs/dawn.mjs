// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs dispatches on Dawn, one for each line of JSON on standard input, and answers each with a line.
// NODE_PATH must find npm's `webgpu`.
//
// Request: {module, entryPoint, constants, workgroups, buffers: [{group, binding, type, bytes}], repeats}
// Answer:  {buffers: [bytes], milliseconds}, or {error}. The module and all bytes are hexadecimal.
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';

const { create, globals } = await import(createRequire(import.meta.url).resolve('webgpu'));
const usage = globals.GPUBufferUsage;
// Dawn ends with the object that `create` returns.
globalThis.gpu = create([]);
const adapter = await globalThis.gpu.requestAdapter();
const device = await adapter.requestDevice({
  requiredFeatures: ['shader-f16'].filter((feature) => adapter.features.has(feature)),
});

// A CPU driver's threads are this process's, and other processes disturb their time less.
function now() {
  const { user, system } = process.cpuUsage();
  return adapter.info.isFallbackAdapter ? (user + system) / 1000 : performance.now();
}

function upload(described) {
  const bytes = Buffer.from(described.bytes, 'hex');
  const size = Math.max(Math.ceil(bytes.length / 16), 1) * 16;
  const buffer = device.createBuffer({ size, usage: usage.STORAGE | usage.UNIFORM | usage.COPY_SRC | usage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, Buffer.concat([bytes], size));
  const copy = device.createBuffer({ size, usage: usage.MAP_READ | usage.COPY_DST });
  // A storage buffer's size is what arrayLength() reports.
  const bound = described.type === 'uniform' ? size : Math.max(Math.ceil(bytes.length / 4), 1) * 4;
  return { ...described, length: bytes.length, bound, buffer, copy };
}

async function run({ module, entryPoint, constants, workgroups, buffers, repeats = 1 }) {
  const code = Buffer.from(module, 'hex').toString();
  const all = buffers.map(upload);
  const groups = Array.from({ length: Math.max(0, ...all.map((one) => one.group + 1)) },
                            (_, group) => all.filter((one) => one.group === group));
  device.pushErrorScope('validation');
  const layouts = groups.map((members) => device.createBindGroupLayout({
    entries: members.map(({ binding, type }) => ({ binding, visibility: globals.GPUShaderStage.COMPUTE, buffer: { type } })),
  }));
  const pipeline = device.createComputePipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: layouts }),
    compute: { module: device.createShaderModule({ code }), entryPoint, constants },
  });
  const milliseconds = [];
  while (milliseconds.length < repeats) {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    groups.forEach((members, group) => pass.setBindGroup(group, device.createBindGroup({
      layout: layouts[group],
      entries: members.map(({ binding, buffer, bound }) => ({ binding, resource: { buffer, size: bound } })),
    })));
    pass.dispatchWorkgroups(...workgroups);
    pass.end();
    const start = now();
    device.queue.submit([encoder.finish()]);
    await device.queue.onSubmittedWorkDone();
    milliseconds.push(now() - start);
  }
  const encoder = device.createCommandEncoder();
  for (const { buffer, copy } of all) encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  const results = [];
  for (const { buffer, copy, length } of all) {
    await copy.mapAsync(globals.GPUMapMode.READ);
    results.push(Buffer.from(copy.getMappedRange(), 0, length).toString('hex'));
    buffer.destroy();
    copy.destroy();
  }
  return error ? { error: error.message } : { buffers: results, milliseconds };
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await run(JSON.parse(line))));
}
process.exit(0);
