// i8 activations times signed i4 weights, which lie two to a byte.
func.func @matmul_i4(%x: tensor<4x24xi8>, %weights: tensor<24x10xi4>, %out: tensor<4x10xi32>)
    -> tensor<4x10xi32> {
  %product = linalg.matmul ins(%x, %weights : tensor<4x24xi8>, tensor<24x10xi4>)
                           outs(%out : tensor<4x10xi32>) -> tensor<4x10xi32>
  return %product : tensor<4x10xi32>
}
