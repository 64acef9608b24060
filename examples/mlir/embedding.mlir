// Looks up one row of a table for each i64 token.
func.func @embedding(%table: tensor<50x8xf32>, %tokens: tensor<16xi64>, %out: tensor<16x8xf32>)
    -> tensor<16x8xf32> {
  %rows = linalg.generic {
      indexing_maps = [affine_map<(t, c) -> (t)>, affine_map<(t, c) -> (t, c)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%tokens : tensor<16xi64>) outs(%out : tensor<16x8xf32>) {
  ^bb0(%token: i64, %old: f32):
    %row = arith.index_cast %token : i64 to index
    %column = linalg.index 1 : index
    %value = tensor.extract %table[%row, %column] : tensor<50x8xf32>
    linalg.yield %value : f32
  } -> tensor<16x8xf32>
  return %rows : tensor<16x8xf32>
}
