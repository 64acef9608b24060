module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  gpu.module @kernels {
    gpu.func @square(%data: memref<64xi64>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
      %i = gpu.thread_id x
      %value = memref.load %data[%i] : memref<64xi64>
      %square = arith.muli %value, %value : i64
      memref.store %square, %data[%i] : memref<64xi64>
      gpu.return
    }
  }
}
